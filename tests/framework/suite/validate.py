"""Prints the names of the TOML files that a JSON Schema refuses: validate.py SCHEMA FILE..."""

import json
import sys
from pathlib import Path

import jsonschema
import tomllib

schema = json.loads(Path(sys.argv[1]).read_text("utf-8"))
jsonschema.Draft4Validator.check_schema(schema)
validator = jsonschema.Draft4Validator(schema)
for file in sys.argv[2:]:
    if not validator.is_valid(tomllib.loads(Path(file).read_text("utf-8"))):
        print(file)
