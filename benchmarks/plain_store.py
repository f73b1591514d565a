"""The least that a FastAPI service can do: send bytes, or keep them in SQLite, unchecked."""

import os
import sqlite3

from fastapi import FastAPI, Request, Response

app = FastAPI()
database = sqlite3.connect(
    os.environ["RETCERT_DATABASE_URL"].removeprefix("sqlite:///"), isolation_level=None
)
database.executescript(
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE files (content)"
)


@app.get("/healthz")
async def health() -> None:
    pass


@app.api_route("/bytes/{size}", methods=["GET", "POST"])
async def answer(request: Request, size: int) -> Response:
    await request.body()
    return Response(bytes(size))


@app.post("/files")
async def create(request: Request) -> int | None:
    return database.execute("INSERT INTO files VALUES (?)", [await request.body()]).lastrowid


@app.get("/files/{number}")
async def read(number: int) -> Response:
    query = "SELECT content FROM files WHERE rowid = ?"
    return Response(database.execute(query, [number]).fetchone()[0])


@app.post("/files/{number}/copy")
async def copy(number: int) -> int | None:
    query = "INSERT INTO files SELECT content FROM files WHERE rowid = ?"
    return database.execute(query, [number]).lastrowid


@app.delete("/files/{number}")
async def delete(number: int) -> None:
    database.execute("DELETE FROM files WHERE rowid = ?", [number])
