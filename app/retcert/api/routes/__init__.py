"""The endpoints of the JSON API. Each decodes a request, calls a service and answers."""
