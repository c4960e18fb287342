"""From the routes that files declare to endpoints, and from requests to those. Internal.

| file | job |
|---|---|
| `mounts` | routers, and the prefixes and guards above each |
| `endpoints` | a node for each route at each place of its router |
| `matching` | the one endpoint that a request goes to |
"""
