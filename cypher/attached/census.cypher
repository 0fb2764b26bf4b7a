// The server keeps these counts, so they cost nothing.
RETURN COUNT { (:<network.nodes>) } AS nodes, COUNT { (:<network.nodes>)-[:<network.edges>]->() } AS edges
