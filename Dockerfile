FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md docker/requirements.txt ./
COPY app app
RUN python -m venv /opt/retcert \
    && /opt/retcert/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim
RUN useradd --system --uid 10001 --create-home retcert && install -d -o retcert /data
COPY --from=build /opt/retcert /opt/retcert
ENV PATH=/opt/retcert/bin:$PATH \
    RETCERT_DATABASE_URL=sqlite:////data/retcert.sqlite3
USER 10001
VOLUME /data
EXPOSE 8000
# http.client, unlike urllib, ignores the proxy variables that Docker may pass to a container.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
# Beyond loopback the service needs RETCERT_API_KEYS, and says so if they are missing.
CMD ["retcert", "serve", "--host", "0.0.0.0"]
