// Only we write these, and nobody else of us is writing, so an element id cannot have passed to another of them.
UNWIND $link AS element
MATCH ()-[link]->() WHERE elementId(link) = element
  AND CASE WHEN link.linkctl IS :: LIST<STRING> THEN $network IN link.linkctl END
DELETE link
