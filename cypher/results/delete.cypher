UNWIND $link AS number
MATCH ()-[link:`<Type>`]->() WHERE id(link) = number
DELETE link
