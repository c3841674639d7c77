# The service beside Neo4j, both reachable from this machine only: docker compose up --build
# Neo4j takes its password at the first start: eight characters or more, and no slash.
services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:-behavior-local}
      # Without NEO4J_HEAP the heap is a share of Docker's memory, which may be only 2 GiB for both containers.
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-}
      NEO4J_server_jvm_additional: -XX:MaxRAMPercentage=35
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-256m}
      # Only the transaction logs that recovery needs, and not 2 GB of them.
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_tx__log_rotation_size: 16m
      NEO4J_db_checkpoint_interval_time: 1m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"']
      interval: 10s
      timeout: 15s
      retries: 12
      start_period: 20s

  projector:
    build: .
    restart: unless-stopped
    user: node
    read_only: true
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:-behavior-local}
      API_TOKENS: ${API_TOKENS:-}
      CORS_ORIGINS: ${CORS_ORIGINS:-}
      # Inside its container the service listens on every address. The port below keeps it to loopback.
      # Before you publish that port any wider, set API_TOKENS and remove this line.
      ALLOW_UNAUTHENTICATED_ACCESS: "true"
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
      timeout: 8s
      start_period: 30s

volumes:
  neo4j-data:
