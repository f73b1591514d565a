"""The models of the spline routes: their requests, their answers, and those of lookups."""

from retcert.wire import sessions
from retcert.wire.spline import answers, requests

SCHEMAS = sessions.KindSchemas(
    name="spline",
    certify=requests.Certify,
    create=requests.Create,
    update=requests.Update,
    observe=requests.Observe,
    fork=requests.SplineFork,
    session=answers.SplineSession,
    decision=answers.SplineDecision,
    entry=answers.SplineEntry,
    history=answers.SplineHistory,
)
