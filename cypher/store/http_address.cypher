SHOW SETTINGS 'server.http.advertised_address' YIELD value
