"""/openapi.json, held against the routes and their real replies."""

import re
import sqlite3
from contextlib import closing

from harness import SOURCE_DIR
from fixtures import SpectatorTest

try:
    from jsonschema import Draft202012Validator
except ImportError:
    Draft202012Validator = None

SAMPLES = {
    "q": "an",
    "limit": "1",
    "order": "ended",
    "state": "live",
    "player": "ann",
    "game": "eight",
    "since": "2020-01-01",
    "until": "2999-01-01T00:00:00Z",
    "before": "3",
    "after": "eight",
    "after_rank": "1",
    "match": "1",
    "round": "1",
    "after_tournament": "cup",
}
TYPES = {"json": "application/json", "text": "text/plain", "csv": "text/csv"}


def closed(node):
    """The same schema, but refusing members that it does not describe."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    extra = {"additionalProperties": False} if "properties" in node else {}
    return {key: closed(value) for key, value in node.items()} | extra


class Schema(SpectatorTest):
    def setUp(self):
        if not Draft202012Validator:
            self.skipTest("install python3-jsonschema")
        super().setUp()
        with closing(sqlite3.connect(self.server.state_dir / "noughts.db")) as db, db:
            db.execute(
                "INSERT INTO tournaments VALUES"
                " (1, 'cup', 'eight', 'swiss', 'open', 0, 2, 1, 0, 0, 0, 0, 0, 0)"
            )
        self.document = self.server.get("/openapi.json")
        self.components = closed(self.document["components"])

    def validate(self, name, value):
        schema = {"$ref": f"#/components/schemas/{name}", "components": self.components}
        Draft202012Validator(schema).validate(value)

    def operations(self):
        """Each route's real path, its query's parameters by name, and its kinds of reply."""
        for path, methods in self.document["paths"].items():
            if "200" not in methods["get"]["responses"]:
                continue  # A WebSocket, which websocket.py tests.
            names = [item["$ref"].split("/")[-1] for item in methods["get"].get("parameters", [])]
            known = [self.components["parameters"][name] for name in names]
            query = {item["name"]: item for item in known if item["in"] == "query"}
            content = methods["get"]["responses"]["200"]["content"]
            yield path.format(id=1, name="ann", tournament="cup"), query, content

    def test_its_schemas_are_valid(self):
        for schema in self.components["schemas"].values():
            Draft202012Validator.check_schema(schema)

    def test_it_lists_every_route(self):
        routes = re.findall(r'\{"(/[^"]*)",', (SOURCE_DIR / "src/web/routes/router.c").read_text())
        described = {re.sub(r"\{\w+\}", "*", path) for path in self.document["paths"]}
        self.assertEqual(described, set(routes) - {"/page/*"})

    def test_real_replies_fit_it(self):
        self.finish()
        self.finish("1 2 3 2", game="eight")
        self.begin("4 4", game="connect4")
        self.begin("e5 d4", game="ultimate")
        ann, bob = self.begin()
        ann.send("quit")
        bob.expect("over")
        for path, query, content in self.operations():
            for word in query["format"]["schema"]["enum"] if "format" in query else []:
                with self.subTest(f"{path} {word}"):
                    reply = self.server.fetch(f"{path}?format={word}")
                    self.assertEqual(reply.status, 200)
                    self.assertEqual(reply.headers.get_content_type(), TYPES[word])
                    if reference := content[TYPES[word]].get("schema"):
                        self.validate(reference["$ref"].split("/")[-1], reply.json)
        self.validate("Matches", self.server.get("/matches?limit=1"))
        self.validate("Match", self.follow().event()[1])
        for path in ("/nope", "/matches?limit=0", "/matches/99/review"):
            self.validate("Error", self.server.fetch(path).json)

    def test_routes_take_just_the_parameters_that_it_lists(self):
        self.finish()
        lenient = ("/", "/metrics", "/healthz", "/openapi.json")
        for path, query, _ in self.operations():
            self.assertLessEqual(set(query), {"format", *SAMPLES})
            for name, value in SAMPLES.items():
                status = self.server.fetch(f"{path}?{name}={value}", method="HEAD").status
                is_taken = name in query or path in lenient
                self.assertEqual(status, 200 if is_taken else 400, f"{path} {name}")
