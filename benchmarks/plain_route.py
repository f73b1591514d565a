"""The route that one would write in an afternoon: the paper's triangle bound, with no proof."""

import numpy as np
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Certify(BaseModel):
    operators: list[list[list[float]]]
    update: list[float]
    rho: float
    tau: float


@app.post("/v1/linear/certify")
def certify(request: Certify) -> dict[str, float | bool]:
    responses = np.array(request.operators) @ np.array(request.update)
    bound = float(np.linalg.norm(responses[0]) + request.rho * np.linalg.norm(responses[1:], 2))
    return {"certified": bound <= request.tau, "bound": bound}


@app.get("/healthz")
def health() -> None:
    pass
