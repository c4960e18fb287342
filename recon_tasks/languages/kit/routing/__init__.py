"""From the routes that files declare to endpoints, and from requests to those. Internal.

| file | job |
|---|---|
| `mounts` | routers, and the prefixes and guards above each |
| `endpoints` | a node for each route at each place of its router |
| `addresses` | the path that a client asks for, if it asks this project |
| `matching` | the one endpoint that a request goes to |
"""
