UNWIND range(0, size($link) - 1) AS i
MATCH ()-[link:`<Type>`]->() WHERE id(link) = $link[i]
SET link = $properties[i]
