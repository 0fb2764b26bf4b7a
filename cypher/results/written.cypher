// The server keeps this count, so it costs nothing.
OPTIONAL MATCH (run:LinkctlRun {id: $run})
RETURN COUNT { (:<network.nodes>)-[:CANDIDATE]->() } AS candidates,
       run.checksums AS checksums, run.other_candidates AS other_candidates
