RETURN EXISTS { (:`<Network>`) } AS used
