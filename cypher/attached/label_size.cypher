RETURN COUNT { (:`<Label>`) } AS nodes
