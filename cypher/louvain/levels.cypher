// More threads are slower here, and give a different answer each time. Columns arrive far faster than rows.
CALL gds.louvain.stream($name, {includeIntermediateCommunities: true, maxIterations: $sweeps,
                                concurrency: 1, logProgress: false})
YIELD nodeId, intermediateCommunityIds
RETURN collect(nodeId) AS account, collect(intermediateCommunityIds) AS communities
