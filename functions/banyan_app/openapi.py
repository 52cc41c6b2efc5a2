"""Prints the API's OpenAPI document, from which the web app's client is generated."""

import json

from banyan_app.api import create_api

if __name__ == "__main__":
    print(json.dumps(create_api(None).openapi(), indent=1))
