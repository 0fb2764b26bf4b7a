// A network whose own load is pending stays as it is: only finishing that load makes it whole.
MATCH (network:LinkctlNetwork)
WHERE network.name IN $names AND network.state <> 'dropping' AND network.pending = ''
SET network.state = $state
