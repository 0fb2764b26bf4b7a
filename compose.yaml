# Neo4j with GDS and Browser, in place of the managed database. See docs/database.md.
name: linkctl

services:
  neo4j:
    image: neo4j:5.26.30
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose one of at least 8 characters}
      # The image fetches the GDS release that fits it, which for Neo4j 5.26 is 2.13.
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_server_memory_heap_max__size: ${LINKCTL_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        font-src 'self' data:; worker-src 'self' blob:; connect-src 'self' ws://127.0.0.1:* ws://localhost:*
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 3s
      retries: 60

volumes:
  data:
