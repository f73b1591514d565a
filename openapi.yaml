openapi: 3.1.0
info:
  title: retcert
  description: 'May this update be applied without changing what must be retained?


    A rejected update is an answer (200, `accepted: false`), and an error is a problem document.

    Arrays travel as JSON, or as `application/x-npz` or `application/x-safetensors` with one entry for

    each top-level field.'
  version: 0.2.0
paths:
  /v1/linear/certify:
    post:
      tags:
      - linear
      summary: Certify an update
      description: Bounds the change that the update causes under any shift in the ball, with a safe scale.
      operationId: linear_certify
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScaledLinearCertificate'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearCertify'
            example:
              operators:
              - - - 1
                  - 0
                  - 0
              - - - 0
                  - 1
                  - 0
              rho: 0.25
              tau: 0.03
              update:
              - 0.01
              - 0.04
              - 5
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/certify" -H ''Content-Type: application/json'' -d
          ''{"operators": [[[1, 0, 0]], [[0, 1, 0]]], "rho": 0.25, "tau": 0.03, "update": [0.01, 0.04,
          5]}'''
  /v1/linear/analyze:
    post:
      tags:
      - linear
      summary: Analyse the operators
      description: 'Gives the operators'' rank and kernel: the updates that move nothing under any shift.'
      operationId: linear_analyze
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearAnalysis'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearAnalyze'
            example:
              basis: true
              operators:
              - - - 1
                  - 0
                  - 0
              - - - 0
                  - 1
                  - 0
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/analyze" -H ''Content-Type: application/json'' -d
          ''{"basis": true, "operators": [[[1, 0, 0]], [[0, 1, 0]]]}'''
  /v1/linear/closure:
    post:
      tags:
      - linear
      summary: Close under compositions
      description: Gives the rank under compositions of transitions, and a composition that sees the update.
      operationId: linear_close
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearClosure'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearClose'
            example:
              baseline:
              - - 1
                - 0
                - 0
              transitions:
              - - - 0
                  - 1
                  - 0
                - - 0
                  - 0
                  - 0
                - - 0
                  - 0
                  - 0
              - - - 0
                  - 0
                  - 0
                - - 0
                  - 0
                  - 1
                - - 0
                  - 0
                  - 0
              update:
              - 0
              - 0
              - 1
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/closure" -H ''Content-Type: application/json'' -d
          ''{"baseline": [[1, 0, 0]], "transitions": [[[0, 1, 0], [0, 0, 0], [0, 0, 0]], [[0, 0, 0], [0,
          0, 1], [0, 0, 0]]], "update": [0, 0, 1]}'''
  /v1/linear/sessions/{id}/updates:
    post:
      tags:
      - linear
      summary: Submit an update
      description: Commits the update if the total change since creation stays within the budget.
      operationId: linear_submit_update
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearDecision'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearUpdate'
            example:
              on_excess: scale
              update:
              - 0.01
              - 0.04
              - 5
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/sessions/$ID/updates" -H ''Content-Type: application/json''
          -d ''{"on_excess": "scale", "update": [0.01, 0.04, 5]}'''
  /v1/linear/sessions/{id}/observations:
    post:
      tags:
      - linear
      summary: Learn from observations
      description: Fits an update to the rows, and commits it if it is certified and lowers their error.
      operationId: linear_submit_observations
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      - name: note
        in: query
        description: 'With a table only. A short text for history to keep: a release''s name, an operator,
          a reference standard.'
        schema:
          maxLength: 500
          pattern: ^[^\x00]*$
          type: string
        explode: false
      - name: method
        in: query
        description: With a table only. By default `"optimal"`.
        schema:
          enum:
          - optimal
          - scalar_budget
          - robust_null
          - nominal_null
          title: Method
          type: string
        explode: false
      - name: ridge
        in: query
        description: 'With a table only. The penalty on the update, added to the mean loss. By default
          0.01, or from the data for

          `optimal`.'
        schema:
          minimum: 0
          type: number
        explode: false
      - name: column.x
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.y
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: delimiter
        in: query
        description: With a table only. By default it is found from the file.
        schema:
          type: string
          enum:
          - comma
          - semicolon
          - tab
          - bar
          - space
        explode: false
      - name: decimal
        in: query
        description: With a table only. By default it is found from the file.
        schema:
          type: string
          enum:
          - point
          - comma
        explode: false
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearDecision'
          headers:
            CSV-Data-Lines:
              description: 'With a table: the lines of the file that were read as rows 0, 1, ..., such
                as `3-10,12-240`.'
              schema:
                type: string
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearObserve'
            example:
              x:
              - - 1
                - 0
                - 1
              - - 0
                - 1
                - 2
              - - 1
                - 1
                - 3
              - - 0
                - 0
                - -1
              - - 1
                - 0
                - -2
              y:
              - 2
              - 4
              - 6
              - -2
              - -4
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
          text/csv:
            schema:
              type: string
              description: A header that names the columns, then a row for each observation. The other
                fields go in the query string.
            example: 'x1,x2,x3,y

              1,0,1,2

              0,1,2,4

              1,1,3,6

              0,0,-1,-2

              1,0,-2,-4

              '
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/sessions/$ID/observations" -H ''Content-Type: application/json''
          -d ''{"x": [[1, 0, 1], [0, 1, 2], [1, 1, 3], [0, 0, -1], [1, 0, -2]], "y": [2, 4, 6, -2, -4]}'''
  /v1/linear/sessions/{id}/screen:
    post:
      tags:
      - linear
      summary: Screen many candidates
      description: Judges each candidate alone against the present state. Stores nothing.
      operationId: linear_screen
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearScreening'
            application/x-npz:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearScreen'
            example:
              updates:
              - - 0.01
                - 0
                - 0
              - - 0.5
                - 0
                - 0
              - - 0
                - 0
                - 9
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/sessions/$ID/screen" -H ''Content-Type: application/json''
          -d ''{"updates": [[0.01, 0, 0], [0.5, 0, 0], [0, 0, 9]]}'''
  /v1/linear/sessions:
    post:
      tags:
      - linear
      summary: Create a session
      description: Starts a budget, against which all later change is counted together.
      operationId: linear_create_session
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LinearCreate'
            example:
              name: ranking head
              operators:
              - - - 1
                  - 0
                  - 0
              - - - 0
                  - 1
                  - 0
              rho: 0.25
              tau: 0.03
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/sessions" -H ''Content-Type: application/json''
          -d ''{"name": "ranking head", "operators": [[[1, 0, 0]], [[0, 1, 0]]], "rho": 0.25, "tau": 0.03}'''
    get:
      tags:
      - linear
      summary: List sessions
      description: Oldest first, without their arrays.
      operationId: linear_list_sessions
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionPage'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions"
  /v1/linear/sessions/{id}/fork:
    post:
      tags:
      - linear
      summary: Fork a session
      description: 'A new session from any version, held to the same promises: the way to roll back.'
      operationId: linear_fork_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Fork'
            example:
              name: second attempt
              version: 0
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/sessions/$ID/fork" -H ''Content-Type: application/json''
          -d ''{"name": "second attempt", "version": 0}'''
  /v1/linear/sessions/import:
    post:
      tags:
      - linear
      summary: Import a session
      description: Replays an export, confirms its certificates, and stores it under a new `id`.
      operationId: linear_import_session
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/sessions/import" -H ''Content-Type: application/octet-stream''
          --data-binary @session.zip'
  /v1/linear/sessions/{id}:
    delete:
      tags:
      - linear
      summary: Delete a session
      description: Its history goes with it. Its forks stay whole.
      operationId: linear_delete_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      responses:
        '204':
          description: Successful Response
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X DELETE "$RETCERT_URL/v1/linear/sessions/$ID"
    get:
      tags:
      - linear
      summary: Read a session
      description: The state as it is now, or as it was at an earlier version.
      operationId: linear_read_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID"
  /v1/linear/sessions/{id}/history:
    get:
      tags:
      - linear
      summary: List decisions
      description: Every decision, rejected ones too, oldest first.
      operationId: linear_read_history
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearHistory'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/history"
  /v1/linear/sessions/{id}/model.safetensors:
    get:
      tags:
      - linear
      summary: Download the model
      description: The model alone. Its bytes depend on nothing else, so their SHA-256 names it.
      operationId: linear_read_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/model.safetensors"
  /v1/linear/sessions/{id}/attestation:
    get:
      tags:
      - linear
      summary: Attest a version
      description: A signed in-toto statement that ties the model's file to its terms and certificate.
      operationId: linear_read_attestation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Envelope'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The service has no signing key.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/attestation"
  /v1/linear/sessions/{id}/report:
    get:
      tags:
      - linear
      summary: Read the record
      description: One self-contained page that prints well. For a curve, it is the calibration record.
      operationId: linear_read_report
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/report"
  /v1/linear/sessions/{id}/export:
    get:
      tags:
      - linear
      summary: Export a session
      description: One file with the state, the history and the certificates; signed, if there is a key.
      operationId: linear_export_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/zip:
              schema:
                type: string
                format: binary
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/export" -o session.zip
  /v1/spline/certify:
    post:
      tags:
      - spline
      summary: Certify an update
      description: Bounds the change that the update causes on each protected interval, with a safe scale.
      operationId: spline_certify
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScaledSplineCertificate'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineCertify'
            example:
              cells: 20
              domain:
              - 0
              - 10
              indices:
              - 6
              - 12
              protected:
              - interval:
                - 0
                - 1
              - interval:
                - 1
                - 2
                tolerance: 0.01
              values:
              - 0.3
              - 1
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/certify" -H ''Content-Type: application/json'' -d
          ''{"cells": 20, "domain": [0, 10], "indices": [6, 12], "protected": [{"interval": [0, 1]}, {"interval":
          [1, 2], "tolerance": 0.01}], "values": [0.3, 1]}'''
  /v1/spline/sessions/{id}/observations:
    post:
      tags:
      - spline
      summary: Learn from observations
      description: Fits the free coefficients. The fit, `protect` and the rows are committed together.
      operationId: spline_submit_observations
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      - name: note
        in: query
        description: 'With a table only. A short text for history to keep: a release''s name, an operator,
          a reference standard.'
        schema:
          maxLength: 500
          pattern: ^[^\x00]*$
          type: string
        explode: false
      - name: sigma
        in: query
        description: With a table only. A session's batches give it always or never.
        schema:
          type: number
        explode: false
      - name: factor
        in: query
        description: With a table only.
        schema:
          type: number
        explode: false
      - name: derivative
        in: query
        description: With a table only. 1 for a row about the slope, 0 (the default) for one about the
          value.
        schema:
          enum:
          - 0
          - 1
          type: integer
        explode: false
      - name: min_gain
        in: query
        description: With a table only. The share of the mean square error that the candidate must remove.
          By default `0.05`.
        schema:
          maximum: 1
          minimum: 0
          title: Min Gain
          type: number
        explode: false
      - name: protect
        in: query
        description: With a table only. An interval to protect if, and as, the change is accepted.
        schema:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        explode: false
      - name: method
        in: query
        description: With a table only. By default `"auto"`.
        schema:
          enum:
          - auto
          - one_atom
          - sparse
          - smooth
          title: Method
          type: string
        explode: false
      - name: max_error
        in: query
        description: With a table only. The largest root mean square error with which a fit may be accepted.
        schema:
          minimum: 0
          type: number
        explode: false
      - name: keep_outliers
        in: query
        description: With a table only. Take every row as real, however far it lies from the rest. By
          default `false`.
        schema:
          title: Keep Outliers
          type: boolean
        explode: false
      - name: column.x
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.y
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.sigma
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.factor
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.derivative
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.validation
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: delimiter
        in: query
        description: With a table only. By default it is found from the file.
        schema:
          type: string
          enum:
          - comma
          - semicolon
          - tab
          - bar
          - space
        explode: false
      - name: decimal
        in: query
        description: With a table only. By default it is found from the file.
        schema:
          type: string
          enum:
          - point
          - comma
        explode: false
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineDecision'
          headers:
            CSV-Data-Lines:
              description: 'With a table: the lines of the file that were read as rows 0, 1, ..., such
                as `3-10,12-240`.'
              schema:
                type: string
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineObserve'
            example:
              protect:
              - 4
              - 6
              x:
              - 4
              - 4.25
              - 4.5
              - 4.75
              - 5
              - 5.25
              - 5.5
              - 5.75
              - 6
              y:
              - 3.01
              - 3.12
              - 3.26
              - 3.37
              - 3.5
              - 3.63
              - 3.74
              - 3.88
              - 4.0
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
          text/csv:
            schema:
              type: string
              description: A header that names the columns, then a row for each observation. The other
                fields go in the query string.
            example: 'x,y

              4,3.01

              4.25,3.12

              4.5,3.26

              4.75,3.37

              5,3.5

              5.25,3.63

              5.5,3.74

              5.75,3.88

              6,4.0

              '
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/observations" -H ''Content-Type: application/json''
          -d ''{"protect": [4, 6], "x": [4, 4.25, 4.5, 4.75, 5, 5.25, 5.5, 5.75, 6], "y": [3.01, 3.12,
          3.26, 3.37, 3.5, 3.63, 3.74, 3.88, 4.0]}'''
  /v1/spline/sessions/{id}/updates:
    post:
      tags:
      - spline
      summary: Submit an update
      description: Commits the candidate if it retains every protected interval, and gains on its evidence.
      operationId: spline_submit_update
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineDecision'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '428':
          description: The request means something only against a known version, and has no If-Match.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineUpdate'
            example:
              indices:
              - 20
              - 21
              values:
              - 0.5
              - -0.25
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/updates" -H ''Content-Type: application/json''
          -d ''{"indices": [20, 21], "values": [0.5, -0.25]}'''
  /v1/spline/sessions/{id}/protection:
    get:
      tags:
      - spline
      summary: Read the protection
      description: Gives the protected intervals, and the ranges and coefficients that can still change.
      operationId: spline_read_protection
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineProtection'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/protection"
    post:
      tags:
      - spline
      summary: Protect an interval
      description: Holds the curve as it is now on the interval. Only a fork can undo this.
      operationId: spline_protect
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineProtection'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: Part of the interval is a fit's guess, and `unmeasured` was not given.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineAddProtection'
            example:
              interval:
              - 0
              - 2
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/protection" -H ''Content-Type: application/json''
          -d ''{"interval": [0, 2]}'''
  /v1/spline/sessions/{id}/predict:
    post:
      tags:
      - spline
      summary: Predict values or slopes
      description: Evaluates the whole model, carrier included, at each x, and says how well it is known.
      operationId: spline_predict
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplinePrediction'
            application/x-npz:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplinePredict'
            example:
              x:
              - 1
              - 5
              - 9.5
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/predict" -H ''Content-Type: application/json''
          -d ''{"x": [1, 5, 9.5]}'''
  /v1/spline/sessions/{id}/rows:
    get:
      tags:
      - spline
      summary: List the accepted rows
      description: Lists the rows of each accepted batch as they were sent, oldest first, with residuals.
      operationId: spline_list_rows
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineRowPage'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/rows"
  /v1/spline/sessions/{id}/statistics:
    get:
      tags:
      - spline
      summary: Read the statistics
      description: 'Gives the banded normal equations of all the rows that accepted fits have used.


        Once later knots are inserted, a batch of over 10,000 rows counts by its condensed means.'
      operationId: spline_read_statistics
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineStatistics'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/statistics"
  /v1/spline/sessions/{id}/inverse:
    post:
      tags:
      - spline
      summary: Find x from y
      description: Finds the one supported x at which the curve has each y. None, or several, is an error.
      operationId: spline_inverse
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineSolution'
            application/x-npz:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineInverse'
            example:
              y:
              - 1
              - 2.5
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/inverse" -H ''Content-Type: application/json''
          -d ''{"y": [1, 2.5]}'''
  /v1/spline/sessions/{id}/check:
    post:
      tags:
      - spline
      summary: Check rows against the curve
      description: Lists the rows that lie further from the curve than the tolerance. Learns nothing.
      operationId: spline_check
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: tolerance
        in: query
        description: With a table only. The largest residual that passes, in the unit of y.
        schema:
          minimum: 0
          title: Tolerance
          type: number
        explode: false
      - name: sigma
        in: query
        description: With a table only. Taken so that any batch of observations can be checked. It changes
          nothing.
        schema:
          type: number
        explode: false
      - name: factor
        in: query
        description: With a table only.
        schema:
          type: number
        explode: false
      - name: derivative
        in: query
        description: With a table only. 1 for a row about the slope, 0 (the default) for one about the
          value.
        schema:
          enum:
          - 0
          - 1
          type: integer
        explode: false
      - name: version
        in: query
        description: With a table only. By default the present one.
        schema:
          maximum: 9007199254740992
          minimum: 0
          type: integer
        explode: false
      - name: column.x
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.y
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.sigma
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.factor
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.derivative
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: column.validation
        in: query
        description: With a table only. A heading, or a position such as `column2`.
        schema:
          type: string
        explode: false
      - name: delimiter
        in: query
        description: With a table only. By default it is found from the file.
        schema:
          type: string
          enum:
          - comma
          - semicolon
          - tab
          - bar
          - space
        explode: false
      - name: decimal
        in: query
        description: With a table only. By default it is found from the file.
        schema:
          type: string
          enum:
          - point
          - comma
        explode: false
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineCheckResult'
          headers:
            CSV-Data-Lines:
              description: 'With a table: the lines of the file that were read as rows 0, 1, ..., such
                as `3-10,12-240`.'
              schema:
                type: string
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineCheck'
            example:
              tolerance: 0.01
              x:
              - 1
              - 5
              y:
              - 0.501
              - 2.498
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
          text/csv:
            schema:
              type: string
              description: A header that names the columns, then a row for each observation. The other
                fields go in the query string.
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/check" -H ''Content-Type: application/json''
          -d ''{"tolerance": 0.01, "x": [1, 5], "y": [0.501, 2.498]}'''
  /v1/spline/sessions/{id}/table:
    post:
      tags:
      - spline
      summary: Make a lookup table
      description: Gives the fewest points whose lines are proved to keep `max_error`, as JSON, CSV or
        C.
      operationId: spline_make_lookup_table
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineLookupTable'
            text/csv:
              schema:
                type: string
                format: binary
            text/x-c:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineMakeTable'
            example:
              dtype: float32
              interval:
              - 0
              - 10
              max_error: 0.001
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/table" -H ''Content-Type: application/json''
          -d ''{"dtype": "float32", "interval": [0, 10], "max_error": 0.001}'''
  /v1/spline/sessions:
    post:
      tags:
      - spline
      summary: Create a session
      description: 'A curve on a closed domain: a known carrier plus a cubic spline that learns.'
      operationId: spline_create_session
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineCreate'
            example:
              carrier:
                formula: x/2
              cells: 20
              domain:
              - 0
              - 10
              name: sensor 7
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions" -H ''Content-Type: application/json''
          -d ''{"carrier": {"formula": "x/2"}, "cells": 20, "domain": [0, 10], "name": "sensor 7"}'''
    get:
      tags:
      - spline
      summary: List sessions
      description: Oldest first, without their arrays.
      operationId: spline_list_sessions
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionPage'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions"
  /v1/spline/sessions/{id}/fork:
    post:
      tags:
      - spline
      summary: Fork a session
      description: 'A new session from any version, held to the same promises: the way to roll back.'
      operationId: spline_fork_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplineFork'
            example:
              name: second attempt
              version: 0
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/fork" -H ''Content-Type: application/json''
          -d ''{"name": "second attempt", "version": 0}'''
  /v1/spline/sessions/import:
    post:
      tags:
      - spline
      summary: Import a session
      description: Replays an export, confirms its certificates, and stores it under a new `id`.
      operationId: spline_import_session
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/import" -H ''Content-Type: application/octet-stream''
          --data-binary @session.zip'
  /v1/spline/sessions/{id}:
    delete:
      tags:
      - spline
      summary: Delete a session
      description: Its history goes with it. Its forks stay whole.
      operationId: spline_delete_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      responses:
        '204':
          description: Successful Response
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X DELETE "$RETCERT_URL/v1/spline/sessions/$ID"
    get:
      tags:
      - spline
      summary: Read a session
      description: The state as it is now, or as it was at an earlier version.
      operationId: spline_read_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID"
  /v1/spline/sessions/{id}/history:
    get:
      tags:
      - spline
      summary: List decisions
      description: Every decision, rejected ones too, oldest first.
      operationId: spline_read_history
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineHistory'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/history"
  /v1/spline/sessions/{id}/model.safetensors:
    get:
      tags:
      - spline
      summary: Download the model
      description: The model alone. Its bytes depend on nothing else, so their SHA-256 names it.
      operationId: spline_read_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/model.safetensors"
  /v1/spline/sessions/{id}/attestation:
    get:
      tags:
      - spline
      summary: Attest a version
      description: A signed in-toto statement that ties the model's file to its terms and certificate.
      operationId: spline_read_attestation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Envelope'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The service has no signing key.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/attestation"
  /v1/spline/sessions/{id}/report:
    get:
      tags:
      - spline
      summary: Read the record
      description: One self-contained page that prints well. For a curve, it is the calibration record.
      operationId: spline_read_report
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/report"
  /v1/spline/sessions/{id}/export:
    get:
      tags:
      - spline
      summary: Export a session
      description: One file with the state, the history and the certificates; signed, if there is a key.
      operationId: spline_export_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/zip:
              schema:
                type: string
                format: binary
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/export" -o session.zip
  /v1/classifier/certify:
    post:
      tags:
      - classifier
      summary: Certify a head
      description: Says whether the new head keeps every label that the baseline holds, with each margin.
      operationId: classifier_certify
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScaledClassifierCertificate'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassifierCertify'
            example:
              features:
              - - 2
                - 0
              - - 0
                - 2
              - - 3
                - 1
              new_weight:
              - - 1
                - 0.25
              - - 0
                - 1
              weight:
              - - 1
                - 0
              - - 0
                - 1
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/certify" -H ''Content-Type: application/json''
          -d ''{"features": [[2, 0], [0, 2], [3, 1]], "new_weight": [[1, 0.25], [0, 1]], "weight": [[1,
          0], [0, 1]]}'''
  /v1/classifier/sessions/{id}/updates:
    post:
      tags:
      - classifier
      summary: Submit a head
      description: Commits the head, as its dtype rounds it, if no retained label can flip under it.
      operationId: classifier_submit_update
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierDecision'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassifierUpdate'
            example:
              on_excess: project
              weight:
              - - 1
                - 0.25
              - - 0
                - 1
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/sessions/$ID/updates" -H ''Content-Type: application/json''
          -d ''{"on_excess": "project", "weight": [[1, 0.25], [0, 1]]}'''
  /v1/classifier/sessions/{id}/observations:
    post:
      tags:
      - classifier
      summary: Learn from labelled rows
      description: Fits a head that keeps every retained label, and commits it if it has learnt something.
      operationId: classifier_submit_observations
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierDecision'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassifierObserve'
            example:
              labels:
              - 2
              - 2
              - 2
              - 2
              - 2
              x:
              - - -2
                - -2
              - - -3
                - -2
              - - -2
                - -3
              - - -1
                - -2
              - - -3
                - -3
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/sessions/$ID/observations" -H ''Content-Type:
          application/json'' -d ''{"labels": [2, 2, 2, 2, 2], "x": [[-2, -2], [-3, -2], [-2, -3], [-1,
          -2], [-3, -3]]}'''
  /v1/classifier/sessions/{id}/protection:
    post:
      tags:
      - classifier
      summary: Retain more examples
      description: Adds examples for good, each held as the present head allows.
      operationId: classifier_protect
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: dry_run
        in: query
        required: false
        schema:
          type: boolean
          description: Decide, but store nothing.
          default: false
          title: Dry Run
        description: Decide, but store nothing.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierProtection'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassifierAddExamples'
            example:
              features:
              - - 4
                - 1
              - - 1
                - 4
              labels:
              - 0
              - 1
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/sessions/$ID/protection" -H ''Content-Type:
          application/json'' -d ''{"features": [[4, 1], [1, 4]], "labels": [0, 1]}'''
  /v1/classifier/sessions:
    post:
      tags:
      - classifier
      summary: Create a session
      description: "!!! abstract \"Usage Documentation\"\n    [Models](../concepts/models.md)\n\nA base\
        \ class for creating Pydantic models.\n\nAttributes:\n    __class_vars__: The names of the class\
        \ variables defined on the model.\n    __private_attributes__: Metadata about the private attributes\
        \ of the model.\n    __signature__: The synthesized `__init__` [`Signature`][inspect.Signature]\
        \ of the model.\n\n    __pydantic_complete__: Whether model building is completed, or if there\
        \ are still undefined fields.\n    __pydantic_core_schema__: The core schema of the model.\n \
        \   __pydantic_custom_init__: Whether the model has a custom `__init__` function.\n    __pydantic_decorators__:\
        \ Metadata containing the decorators defined on the model.\n        This replaces `Model.__validators__`\
        \ and `Model.__root_validators__` from Pydantic V1.\n    __pydantic_generic_metadata__: A dictionary\
        \ containing metadata about generic Pydantic models.\n        The `origin` and `args` items map\
        \ to the [`__origin__`][genericalias.__origin__]\n        and [`__args__`][genericalias.__args__]\
        \ attributes of [generic aliases][types-genericalias],\n        and the `parameter` item maps\
        \ to the `__parameter__` attribute of generic classes.\n    __pydantic_parent_namespace__: Parent\
        \ namespace of the model, used for automatic rebuilding of models.\n    __pydantic_post_init__:\
        \ The name of the post-init method for the model, if defined.\n    __pydantic_root_model__: Whether\
        \ the model is a [`RootModel`][pydantic.root_model.RootModel].\n    __pydantic_serializer__: The\
        \ `pydantic-core` `SchemaSerializer` used to dump instances of the model.\n    __pydantic_validator__:\
        \ The `pydantic-core` `SchemaValidator` used to validate instances of the model.\n\n    __pydantic_fields__:\
        \ A dictionary of field names and their corresponding [`FieldInfo`][pydantic.fields.FieldInfo]\
        \ objects.\n    __pydantic_computed_fields__: A dictionary of computed field names and their corresponding\
        \ [`ComputedFieldInfo`][pydantic.fields.ComputedFieldInfo] objects.\n\n    __pydantic_extra__:\
        \ A dictionary containing extra values, if [`extra`][pydantic.config.ConfigDict.extra]\n     \
        \   is set to `'allow'`.\n    __pydantic_fields_set__: The names of fields explicitly set during\
        \ instantiation.\n    __pydantic_private__: Values of private attributes set on the model instance."
      operationId: classifier_create_session
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassifierCreate'
            example:
              dtype: float16
              features:
              - - 2
                - 0
              - - 0
                - 2
              - - 3
                - 1
              name: intents
              weight:
              - - 1
                - 0
              - - 0
                - 1
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/sessions" -H ''Content-Type: application/json''
          -d ''{"dtype": "float16", "features": [[2, 0], [0, 2], [3, 1]], "name": "intents", "weight":
          [[1, 0], [0, 1]]}'''
    get:
      tags:
      - classifier
      summary: List sessions
      description: Oldest first, without their arrays.
      operationId: classifier_list_sessions
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SessionPage'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions"
  /v1/classifier/sessions/{id}/fork:
    post:
      tags:
      - classifier
      summary: Fork a session
      description: 'A new session from any version, held to the same promises: the way to roll back.'
      operationId: classifier_fork_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Fork'
            example:
              name: second attempt
              version: 0
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/sessions/$ID/fork" -H ''Content-Type: application/json''
          -d ''{"name": "second attempt", "version": 0}'''
  /v1/classifier/sessions/import:
    post:
      tags:
      - classifier
      summary: Import a session
      description: Replays an export, confirms its certificates, and stores it under a new `id`.
      operationId: classifier_import_session
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/classifier/sessions/import" -H ''Content-Type: application/octet-stream''
          --data-binary @session.zip'
  /v1/classifier/sessions/{id}:
    delete:
      tags:
      - classifier
      summary: Delete a session
      description: Its history goes with it. Its forks stay whole.
      operationId: classifier_delete_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: If-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Write only if the session's `ETag` is still this.
          title: If-Match
        description: Write only if the session's `ETag` is still this.
      responses:
        '204':
          description: Successful Response
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '412':
          description: If-Match or If-None-Match rules out the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X DELETE "$RETCERT_URL/v1/classifier/sessions/$ID"
    get:
      tags:
      - classifier
      summary: Read a session
      description: The state as it is now, or as it was at an earlier version.
      operationId: classifier_read_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierSession'
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions/$ID"
  /v1/classifier/sessions/{id}/history:
    get:
      tags:
      - classifier
      summary: List decisions
      description: Every decision, rejected ones too, oldest first.
      operationId: classifier_read_history
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassifierHistory'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions/$ID/history"
  /v1/classifier/sessions/{id}/model.safetensors:
    get:
      tags:
      - classifier
      summary: Download the model
      description: The model alone. Its bytes depend on nothing else, so their SHA-256 names it.
      operationId: classifier_read_model
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      - name: If-None-Match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: Answer 304 if the `ETag` would be this.
          title: If-None-Match
        description: Answer 304 if the `ETag` would be this.
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '304':
          description: The caller has this version already.
          headers:
            ETag:
              $ref: '#/components/headers/ETag'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions/$ID/model.safetensors"
  /v1/classifier/sessions/{id}/attestation:
    get:
      tags:
      - classifier
      summary: Attest a version
      description: A signed in-toto statement that ties the model's file to its terms and certificate.
      operationId: classifier_read_attestation
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Envelope'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The service has no signing key.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions/$ID/attestation"
  /v1/classifier/sessions/{id}/report:
    get:
      tags:
      - classifier
      summary: Read the record
      description: One self-contained page that prints well. For a curve, it is the calibration record.
      operationId: classifier_read_report
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      - name: version
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 9007199254740992
            minimum: 0
          - type: 'null'
          description: By default the present one.
          title: Version
        description: By default the present one.
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions/$ID/report"
  /v1/classifier/sessions/{id}/export:
    get:
      tags:
      - classifier
      summary: Export a session
      description: One file with the state, the history and the certificates; signed, if there is a key.
      operationId: classifier_export_session
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The session's `id`.
          examples:
          - 3f2a9c41d07b5e68a1c4f90d
          title: Id
        description: The session's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/zip:
              schema:
                type: string
                format: binary
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/classifier/sessions/$ID/export" -o session.zip
  /v1/studies:
    get:
      tags:
      - jobs
      summary: List the studies
      description: Lists each study with its parameters, whose defaults are the papers' grids and seeds.
      operationId: jobs_list_studies
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StudyList'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/studies"
  /v1/jobs:
    post:
      tags:
      - jobs
      summary: Start a job
      description: Once this has answered, the job survives a crash. Follow it at `Location`.
      operationId: jobs_create_job
      parameters:
      - name: Idempotency-Key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A repeat of the request with this key gets the first answer again.
          title: Idempotency-Key
        description: A repeat of the request with this key gets the first answer again.
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          headers:
            Location:
              $ref: '#/components/headers/Location'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '415':
          description: The body is of a media type or an encoding that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '429':
          description: The queue is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewJob'
            example:
              parameters:
                exhaustion: false
                p:
                - 64
                seeds:
                - 0
                - 1
              study: structured_shift
          application/x-npz:
            schema:
              type: string
              format: binary
          application/x-safetensors:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/jobs" -H ''Content-Type: application/json'' -d ''{"parameters":
          {"exhaustion": false, "p": [64], "seeds": [0, 1]}, "study": "structured_shift"}'''
    get:
      tags:
      - jobs
      summary: List jobs
      description: Lists the jobs, oldest first unless `newest_first` is set.
      operationId: jobs_list_jobs
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          type: string
          pattern: ^[0-9]{1,15}$
          description: The `next` of the page before.
          default: '0'
          title: Cursor
        description: The `next` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most items on a page.
          default: 100
          title: Limit
        description: The most items on a page.
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
            type: string
          - type: 'null'
          description: Only those in this state.
          title: Status
        description: Only those in this state.
      - name: newest_first
        in: query
        required: false
        schema:
          type: boolean
          description: Turn the order round.
          default: false
          title: Newest First
        description: Turn the order round.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs"
  /v1/jobs/{id}:
    get:
      tags:
      - jobs
      summary: Read a job
      description: Gives the job's status and progress, and its error if it failed.
      operationId: jobs_read_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID"
    delete:
      tags:
      - jobs
      summary: Delete a job
      description: Stops the job if need be, and deletes it with its results. No further callback is made.
      operationId: jobs_delete_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '204':
          description: Successful Response
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X DELETE "$RETCERT_URL/v1/jobs/$ID"
  /v1/jobs/{id}/cancel:
    post:
      tags:
      - jobs
      summary: Cancel a job
      description: Cancels the job and returns it. A job that has already ended stays as it is.
      operationId: jobs_cancel_job
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X POST "$RETCERT_URL/v1/jobs/$ID/cancel"
  /v1/jobs/{id}/result:
    get:
      tags:
      - jobs
      summary: Read the result
      description: Gives the protocol, the figures beside the published ones, and the checks.
      operationId: jobs_read_result
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Result'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/result"
  /v1/jobs/{id}/rows.csv:
    get:
      tags:
      - jobs
      summary: Download the rows
      description: Gives a CSV file with one row for each task and method.
      operationId: jobs_read_rows
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            text/csv:
              schema:
                type: string
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/rows.csv"
  /v1/jobs/{id}/arrays.npz:
    get:
      tags:
      - jobs
      summary: Download the arrays
      description: Gives the updates and their adversaries as an npz file, for `numpy.load`.
      operationId: jobs_read_arrays
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            application/x-npz:
              schema:
                type: string
                format: binary
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/arrays.npz"
  /v1/jobs/{id}/report:
    get:
      tags:
      - jobs
      summary: Read the report
      description: Gives one self-contained HTML page with the tables, the checks and the plots.
      operationId: jobs_read_report
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
          description: The job's `id`.
          examples:
          - 9b1c5e07a2d84f63c0e7a15d
          title: Id
        description: The job's `id`.
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/report"
  /healthz:
    get:
      tags:
      - service
      summary: Is the process alive?
      description: Answers whatever the state of the database.
      operationId: service_health
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/healthz"
      security: []
  /metrics:
    get:
      tags:
      - service
      summary: Read the metrics
      description: Gives the metrics in Prometheus's text format, summed over this server's processes.
      operationId: service_read_metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/metrics"
  /readyz:
    get:
      tags:
      - service
      summary: Can it serve requests?
      description: Answers 503 while the database cannot be read.
      operationId: service_readiness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              $ref: '#/components/headers/Retry-After'
            X-Request-ID:
              $ref: '#/components/headers/X-Request-ID'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/readyz"
      security: []
components:
  schemas:
    Callback:
      description: The state of a job's webhook. Its URL is not given back, as it may hold a secret.
      properties:
        status:
          enum:
          - pending
          - delivered
          - abandoned
          type: string
        attempts:
          type: integer
      required:
      - status
      - attempts
      title: Callback
      type: object
    Check:
      properties:
        name:
          type: string
        passed:
          description: Whether `value` stands in `relation` to `threshold`.
          type: boolean
        value:
          type: number
        relation:
          enum:
          - <=
          - '>='
          - '>'
          type: string
        threshold:
          type: number
        description:
          type: string
        required:
          description: 'Whether a failure is a fault. It is not where the paper reports the same failure,
            nor for

            an empirical finding tried with other parameters than those it was made with. By default `true`.'
          type: boolean
        note:
          anyOf:
          - type: string
          - type: 'null'
          description: Why this failure is no fault.
      required:
      - name
      - passed
      - value
      - relation
      - threshold
      - description
      - required
      title: Check
      type: object
    ClassifierAddExamples:
      additionalProperties: false
      examples:
      - features:
        - - 4
          - 1
        - - 1
          - 4
        labels:
        - 0
        - 1
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        features:
          description: '[r, p]: the examples whose labels are retained. They are stored in their own dtype.'
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        labels:
          anyOf:
          - items:
              minimum: 0
              type: integer
            minItems: 1
            type: array
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: '[r]: row numbers of the weight, or names of classes. By default the head''s own.'
        views:
          anyOf:
          - items:
              items:
                items:
                  type: number
                minItems: 1
                type: array
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: '[v, r, p]: the features of v augmented copies of each example.'
      required:
      - features
      title: ClassifierAddExamples
      type: object
    ClassifierCertificate:
      properties:
        certified:
          description: Whether every retained example's margin is positive and at least its floor.
          type: boolean
        arithmetic:
          description: The type in which inference must be computed. Any order of summation is covered.
          enum:
          - float32
          - float64
          type: string
        least_margin:
          description: Never above the true margin of any retained example.
          type: number
        flipped:
          description: The retained examples that fail.
          items:
            minimum: 0
            type: integer
          type: array
        witnesses:
          description: A witness for each of up to 100 examples that fail, worst first.
          items:
            $ref: '#/components/schemas/ClassifierWitness'
          type: array
      required:
      - certified
      - arithmetic
      - least_margin
      - flipped
      - witnesses
      title: ClassifierCertificate
      type: object
    ClassifierCertify:
      additionalProperties: false
      examples:
      - features:
        - - 2
          - 0
        - - 0
          - 2
        - - 3
          - 1
        new_weight:
        - - 1
          - 0.25
        - - 0
          - 1
        weight:
        - - 1
          - 0
        - - 0
          - 1
      properties:
        features:
          description: '[r, p]: the examples whose labels are retained. They are stored in their own dtype.'
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        labels:
          anyOf:
          - items:
              minimum: 0
              type: integer
            minItems: 1
            type: array
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: '[r]: row numbers of the weight, or names of classes. By default the head''s own.'
        views:
          anyOf:
          - items:
              items:
                items:
                  type: number
                minItems: 1
                type: array
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: '[v, r, p]: the features of v augmented copies of each example.'
        weight:
          description: '[k, p], as PyTorch and scikit-learn keep it. One row is the two-class form.'
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        bias:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: A name for each class, in the order of the rows.
        rho:
          description: The radius of the ball of views. 1 covers every view and every blend of them. By
            default `1.0`.
          minimum: 0
          type: number
        eta:
          description: The length of any further change to the features. By default `0.0`.
          minimum: 0
          type: number
        margin:
          description: The margin that an example keeps, or half of its first margin if that is less.
            By default `0.0`.
          minimum: 0
          type: number
        dtype:
          description: What the head ships as. Every head is rounded to it before it is judged. By default
            `"float32"`.
          enum:
          - float32
          - float64
          - float16
          - bfloat16
          type: string
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
        new_weight:
          description: More rows than `weight` has add classes.
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        new_bias:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        new_classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: The names of its rows, if they are in another order or add classes.
      required:
      - features
      - weight
      - new_weight
      title: ClassifierCertify
      type: object
    ClassifierCreate:
      additionalProperties: false
      examples:
      - dtype: float16
        features:
        - - 2
          - 0
        - - 0
          - 2
        - - 3
          - 1
        name: intents
        weight:
        - - 1
          - 0
        - - 0
          - 1
      properties:
        features:
          description: '[r, p]: the examples whose labels are retained. They are stored in their own dtype.'
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        labels:
          anyOf:
          - items:
              minimum: 0
              type: integer
            minItems: 1
            type: array
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: '[r]: row numbers of the weight, or names of classes. By default the head''s own.'
        views:
          anyOf:
          - items:
              items:
                items:
                  type: number
                minItems: 1
                type: array
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: '[v, r, p]: the features of v augmented copies of each example.'
        weight:
          description: '[k, p], as PyTorch and scikit-learn keep it. One row is the two-class form.'
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        bias:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: A name for each class, in the order of the rows.
        rho:
          description: The radius of the ball of views. 1 covers every view and every blend of them. By
            default `1.0`.
          minimum: 0
          type: number
        eta:
          description: The length of any further change to the features. By default `0.0`.
          minimum: 0
          type: number
        margin:
          description: The margin that an example keeps, or half of its first margin if that is less.
            By default `0.0`.
          minimum: 0
          type: number
        dtype:
          description: What the head ships as. Every head is rounded to it before it is judged. By default
            `"float32"`.
          enum:
          - float32
          - float64
          - float16
          - bfloat16
          type: string
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
      required:
      - features
      - weight
      title: ClassifierCreate
      type: object
    ClassifierDecision:
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        new_class_start:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: '[p + 1]: the row and the bias that each new class starts from.'
        update:
          anyOf:
          - $ref: '#/components/schemas/ClassifierHead'
          - type: 'null'
          description: The head that was stored, or would have been. Null if the decision leaves it as
            it is.
        certificate:
          $ref: '#/components/schemas/ClassifierCertificate'
        held:
          $ref: '#/components/schemas/ClassifierHeld'
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: The names of the classes of that head.
        unseen:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many rows of the batch the next three fields are about. The fit did not see
            them.
        accuracy_before:
          anyOf:
          - type: number
          - type: 'null'
        accuracy_after:
          anyOf:
          - type: number
          - type: 'null'
        negative_flips:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of them the present head gets right, and the fit wrong.
        unseen_examples:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many retained examples a trial fit left out, to stand for fresh rows of their
            sort.
        unseen_example_flips:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of those it flipped. The head that is stored flips none of them.
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      - held
      - classes
      - unseen
      - accuracy_before
      - accuracy_after
      - negative_flips
      - unseen_examples
      - unseen_example_flips
      title: ClassifierDecision
      type: object
    ClassifierEntry:
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        new_class_start:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: '[p + 1]: the row and the bias that each new class starts from.'
        update:
          anyOf:
          - $ref: '#/components/schemas/ClassifierHead'
          - type: 'null'
          description: The head that was stored, or would have been. Null if the decision leaves it as
            it is.
        certificate:
          $ref: '#/components/schemas/ClassifierCertificate'
        held:
          $ref: '#/components/schemas/ClassifierHeld'
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: The names of the classes of that head.
        unseen:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many rows of the batch the next three fields are about. The fit did not see
            them.
        accuracy_before:
          anyOf:
          - type: number
          - type: 'null'
        accuracy_after:
          anyOf:
          - type: number
          - type: 'null'
        negative_flips:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of them the present head gets right, and the fit wrong.
        unseen_examples:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many retained examples a trial fit left out, to stand for fresh rows of their
            sort.
        unseen_example_flips:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of those it flipped. The head that is stored flips none of them.
        number:
          description: The place in the session's history, from 1.
          type: integer
        action:
          enum:
          - update
          - observations
          - protection
          - fork
          type: string
        at:
          format: date-time
          type: string
        caller:
          anyOf:
          - type: string
          - type: 'null'
          description: The fingerprint of the API key that asked, when the service has keys.
        origin:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
        sha256:
          anyOf:
          - type: string
          - type: 'null'
          description: 'The SHA-256 of the request''s body: for a table, of the file as it was saved.'
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      - held
      - classes
      - unseen
      - accuracy_before
      - accuracy_after
      - negative_flips
      - unseen_examples
      - unseen_example_flips
      - number
      - action
      - at
      - caller
      - origin
      title: ClassifierEntry
      type: object
    ClassifierHead:
      description: A classifier head, as its dtype rounds it.
      properties:
        weight:
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        bias:
          items:
            type: number
          minItems: 1
          type: array
        dtype:
          enum:
          - float32
          - float64
          - float16
          - bfloat16
          type: string
      required:
      - weight
      - bias
      - dtype
      title: ClassifierHead
      type: object
    ClassifierHeld:
      description: How many examples are held in each way.
      properties:
        ball:
          description: Those held on their whole ball.
          type: integer
        point:
          description: Those held at their point, and perhaps on a part of their ball.
          type: integer
        not_held:
          type: integer
      required:
      - ball
      - point
      - not_held
      title: ClassifierHeld
      type: object
    ClassifierHistory:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ClassifierEntry'
          type: array
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Pass this as `cursor` for the items that follow; null at the end.
      required:
      - items
      - next
      title: ClassifierHistory
      type: object
    ClassifierObserve:
      additionalProperties: false
      examples:
      - labels:
        - 2
        - 2
        - 2
        - 2
        - 2
        x:
        - - -2
          - -2
        - - -3
          - -2
        - - -2
          - -3
        - - -1
          - -2
        - - -3
          - -3
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        x:
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        labels:
          anyOf:
          - items:
              minimum: 0
              type: integer
            minItems: 1
            type: array
          - items:
              type: string
            minItems: 1
            type: array
          description: '[n]: row numbers or names. New ones add classes.'
        validation:
          anyOf:
          - items:
              type: boolean
            minItems: 1
            type: array
          - type: 'null'
          description: '[n]: true for rows that only judge the fit, and are neither fitted nor remembered.'
      required:
      - x
      - labels
      title: ClassifierObserve
      type: object
    ClassifierProtection:
      description: 'The decision on added examples.


        `held` counts all of the session''s examples. The other fields on holding cover the new ones.'
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        new_class_start:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: '[p + 1]: the row and the bias that each new class starts from.'
        update:
          anyOf:
          - $ref: '#/components/schemas/ClassifierHead'
          - type: 'null'
          description: The head that was stored, or would have been. Null if the decision leaves it as
            it is.
        certificate:
          $ref: '#/components/schemas/ClassifierCertificate'
        held:
          $ref: '#/components/schemas/ClassifierHeld'
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: The names of the classes of that head.
        unseen:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many rows of the batch the next three fields are about. The fit did not see
            them.
        accuracy_before:
          anyOf:
          - type: number
          - type: 'null'
        accuracy_after:
          anyOf:
          - type: number
          - type: 'null'
        negative_flips:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of them the present head gets right, and the fit wrong.
        unseen_examples:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many retained examples a trial fit left out, to stand for fresh rows of their
            sort.
        unseen_example_flips:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many of those it flipped. The head that is stored flips none of them.
        labels:
          description: The label of each example, as a row number.
          items:
            minimum: 0
            type: integer
          type: array
        retained:
          items:
            type: boolean
          minItems: 1
          type: array
        radius:
          items:
            type: number
          minItems: 1
          type: array
        etas:
          items:
            type: number
          minItems: 1
          type: array
        floors:
          items:
            type: number
          minItems: 1
          type: array
        added:
          $ref: '#/components/schemas/ClassifierHeld'
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      - held
      - classes
      - unseen
      - accuracy_before
      - accuracy_after
      - negative_flips
      - unseen_examples
      - unseen_example_flips
      - labels
      - retained
      - radius
      - etas
      - floors
      - added
      title: ClassifierProtection
      type: object
    ClassifierSession:
      properties:
        id:
          type: string
        kind:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        version:
          type: integer
        created_at:
          format: date-time
          type: string
        updated_at:
          description: When the session's state last changed.
          format: date-time
          type: string
        weight:
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        bias:
          items:
            type: number
          minItems: 1
          type: array
        dtype:
          enum:
          - float32
          - float64
          - float16
          - bfloat16
          type: string
        labels:
          description: The label of each example, as a row number.
          items:
            minimum: 0
            type: integer
          type: array
        retained:
          items:
            type: boolean
          minItems: 1
          type: array
        radius:
          items:
            type: number
          minItems: 1
          type: array
        etas:
          items:
            type: number
          minItems: 1
          type: array
        floors:
          items:
            type: number
          minItems: 1
          type: array
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
        arithmetic:
          enum:
          - float32
          - float64
          type: string
        rho:
          type: number
        eta:
          type: number
        margin:
          type: number
        held:
          $ref: '#/components/schemas/ClassifierHeld'
      required:
      - id
      - kind
      - name
      - version
      - created_at
      - updated_at
      - weight
      - bias
      - dtype
      - labels
      - retained
      - radius
      - etas
      - floors
      - classes
      - arithmetic
      - rho
      - eta
      - margin
      - held
      title: ClassifierSession
      type: object
    ClassifierUpdate:
      additionalProperties: false
      examples:
      - on_excess: project
        weight:
        - - 1
          - 0.25
        - - 0
          - 1
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        weight:
          description: A whole head, not an increment. More rows add classes.
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        bias:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        classes:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          description: The names of its rows. They are put in the session's order, with new classes last.
        on_excess:
          description: By default `"reject"`.
          enum:
          - reject
          - scale
          - project
          type: string
      required:
      - weight
      title: ClassifierUpdate
      type: object
    ClassifierWitness:
      description: Under `shift`, the example's label leads `rival` by too little, or not at all.
      properties:
        example:
          type: integer
        label:
          type: integer
        rival:
          type: integer
        margin:
          type: number
        floor:
          type: number
        shift:
          description: A theta in the example's ball, [v].
          items:
            type: number
          minItems: 0
          type: array
      required:
      - example
      - label
      - rival
      - margin
      - floor
      - shift
      title: ClassifierWitness
      type: object
    Envelope:
      description: A DSSE envelope. Its payload is an in-toto statement, in base64.
      properties:
        payload:
          type: string
        payloadType:
          type: string
        signatures:
          items:
            $ref: '#/components/schemas/Signature'
          type: array
      required:
      - payload
      - payloadType
      - signatures
      title: Envelope
      type: object
    Fault:
      description: One thing wrong with a request.
      properties:
        pointer:
          description: A JSON pointer into the body, or `/query/NAME` or `/header/NAME`.
          type: string
        detail:
          description: What was found there, and what was expected.
          type: string
      required:
      - pointer
      - detail
      title: Fault
      type: object
    Fork:
      additionalProperties: false
      examples:
      - name: second attempt
        version: 0
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          description: The version to start from; by default the present one.
        forget:
          description: Start without the statistics of the observations accepted so far. By default `false`.
          type: boolean
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: By default the name of the original.
      title: Fork
      type: object
    Health:
      properties:
        status:
          const: ok
          description: By default `"ok"`.
          type: string
      required:
      - status
      title: Health
      type: object
    Job:
      properties:
        id:
          type: string
        study:
          type: string
        parameters:
          additionalProperties: true
          description: With the defaults filled in.
          type: object
        status:
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          type: string
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - type: string
          - type: 'null'
          description: Why the job failed.
        created_at:
          format: date-time
          type: string
        started_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
        finished_at:
          anyOf:
          - format: date-time
            type: string
          - type: 'null'
        callback:
          anyOf:
          - $ref: '#/components/schemas/Callback'
          - type: 'null'
      required:
      - id
      - study
      - parameters
      - status
      - progress
      - error
      - created_at
      - started_at
      - finished_at
      - callback
      title: Job
      type: object
    JobPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Job'
          type: array
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Pass this as `cursor` for the items that follow; null at the end.
      required:
      - items
      - next
      title: JobPage
      type: object
    LinearAnalysis:
      properties:
        rank:
          type: integer
        nullity:
          type: integer
        exhausted:
          description: Whether no update but zero leaves every operator unmoved.
          type: boolean
        singular_values:
          items:
            type: number
          minItems: 0
          type: array
        tolerance:
          type: number
        circuit:
          anyOf:
          - $ref: '#/components/schemas/LinearCircuit'
          - type: 'null'
        kernel:
          anyOf:
          - items:
              items:
                type: number
              minItems: 0
              type: array
            minItems: 0
            type: array
          - type: 'null'
      required:
      - rank
      - nullity
      - exhausted
      - singular_values
      - tolerance
      - circuit
      - kernel
      title: LinearAnalysis
      type: object
    LinearAnalyze:
      additionalProperties: false
      examples:
      - basis: true
        operators:
        - - - 1
            - 0
            - 0
        - - - 0
            - 1
            - 0
      properties:
        operators:
          items:
            items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          minItems: 1
          type: array
        basis:
          description: Also give a basis of the kernel. By default `false`.
          type: boolean
      required:
      - operators
      title: LinearAnalyze
      type: object
    LinearCertificate:
      description: The worst case lies in [`attained`, `bound`].
      properties:
        certified:
          description: Whether `bound` is at most tau.
          type: boolean
        bound:
          description: Never below the true worst case, the float64 inputs read as exact reals.
          type: number
        attained:
          description: The change that the adversary causes, the eta term included.
          type: number
        adversary:
          description: A shift inside the ball, [m].
          items:
            type: number
          minItems: 0
          type: array
        nominal:
          type: number
        structured:
          type: number
        residual:
          type: number
        triangle_bound:
          description: The sum of the three terms before it.
          type: number
        proof:
          $ref: '#/components/schemas/LinearProof'
      required:
      - certified
      - bound
      - attained
      - adversary
      - nominal
      - structured
      - residual
      - triangle_bound
      - proof
      title: LinearCertificate
      type: object
    LinearCertify:
      additionalProperties: false
      examples:
      - operators:
        - - - 1
            - 0
            - 0
        - - - 0
            - 1
            - 0
        rho: 0.25
        tau: 0.03
        update:
        - 0.01
        - 0.04
        - 5
      properties:
        operators:
          description: B0..Bm, stacked [m + 1, r, p]. B0 gives the retained responses; the rest are its
            shifts.
          items:
            items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          minItems: 1
          type: array
        rho:
          description: The radius of the ball of shifts.
          minimum: 0
          type: number
        tau:
          description: 'The budget: how far the retained responses may move.'
          minimum: 0
          type: number
        eta:
          description: The norm of an operator that is not modelled. By default `0.0`.
          minimum: 0
          type: number
        update:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          description: '[p], or [p, k] for k outputs.'
        baseline:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: The old weights. `update` is then the new ones, and their exact difference is certified.
      required:
      - operators
      - rho
      - tau
      - update
      title: LinearCertify
      type: object
    LinearCircuit:
      description: An update in the kernel with no coordinate to spare.
      properties:
        support:
          items:
            minimum: 0
            type: integer
          type: array
        update:
          items:
            type: number
          minItems: 1
          type: array
      required:
      - support
      - update
      title: LinearCircuit
      type: object
    LinearClose:
      additionalProperties: false
      examples:
      - baseline:
        - - 1
          - 0
          - 0
        transitions:
        - - - 0
            - 1
            - 0
          - - 0
            - 0
            - 0
          - - 0
            - 0
            - 0
        - - - 0
            - 0
            - 0
          - - 0
            - 0
            - 1
          - - 0
            - 0
            - 0
        update:
        - 0
        - 0
        - 1
      properties:
        baseline:
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        transitions:
          items:
            items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          minItems: 1
          type: array
        update:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: An update to test against every composition of the transitions.
      required:
      - baseline
      - transitions
      title: LinearClose
      type: object
    LinearClosure:
      properties:
        ranks:
          description: The rank of the observation space at each depth of composition.
          items:
            type: integer
          type: array
        rank:
          type: integer
        nullity:
          type: integer
        violation:
          anyOf:
          - $ref: '#/components/schemas/LinearViolation'
          - type: 'null'
      required:
      - ranks
      - rank
      - nullity
      - violation
      title: LinearClosure
      type: object
    LinearColumnNames:
      description: The headings of the first table that a session accepted. Later ones are matched to
        them.
      properties:
        x:
          description: The headings of the features, in the order of the coefficients.
          items:
            type: string
          type: array
        y:
          description: The headings of the outputs.
          items:
            type: string
          type: array
      required:
      - x
      - y
      title: LinearColumnNames
      type: object
    LinearCreate:
      additionalProperties: false
      description: Starts a budget, against which all later change is counted together.
      examples:
      - name: ranking head
        operators:
        - - - 1
            - 0
            - 0
        - - - 0
            - 1
            - 0
        rho: 0.25
        tau: 0.03
      properties:
        operators:
          description: B0..Bm, stacked [m + 1, r, p]. B0 gives the retained responses; the rest are its
            shifts.
          items:
            items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          minItems: 1
          type: array
        rho:
          description: The radius of the ball of shifts.
          minimum: 0
          type: number
        tau:
          description: 'The budget: how far the retained responses may move.'
          minimum: 0
          type: number
        eta:
          description: The norm of an operator that is not modelled. By default `0.0`.
          minimum: 0
          type: number
        coefficients:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: The baseline, [p] or [p, k]; by default zeros [p].
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
      required:
      - operators
      - rho
      - tau
      title: LinearCreate
      type: object
    LinearDecision:
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        update:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/LinearCertificate'
          description: For the coefficients after the update, minus the baseline.
        coefficients:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: The weights sent as `new`, where adding `update` in float64 would not give their
            bits.
        columns:
          anyOf:
          - $ref: '#/components/schemas/LinearColumnNames'
          - type: 'null'
          description: 'Only in history: the names that the session has from this decision on.'
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      title: LinearDecision
      type: object
    LinearEntry:
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        update:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/LinearCertificate'
          description: For the coefficients after the update, minus the baseline.
        coefficients:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: The weights sent as `new`, where adding `update` in float64 would not give their
            bits.
        columns:
          anyOf:
          - $ref: '#/components/schemas/LinearColumnNames'
          - type: 'null'
          description: 'Only in history: the names that the session has from this decision on.'
        number:
          description: The place in the session's history, from 1.
          type: integer
        action:
          enum:
          - update
          - observations
          - protection
          - fork
          type: string
        at:
          format: date-time
          type: string
        caller:
          anyOf:
          - type: string
          - type: 'null'
          description: The fingerprint of the API key that asked, when the service has keys.
        origin:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
        sha256:
          anyOf:
          - type: string
          - type: 'null'
          description: 'The SHA-256 of the request''s body: for a table, of the file as it was saved.'
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      - number
      - action
      - at
      - caller
      - origin
      title: LinearEntry
      type: object
    LinearHistory:
      properties:
        items:
          items:
            $ref: '#/components/schemas/LinearEntry'
          type: array
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Pass this as `cursor` for the items that follow; null at the end.
      required:
      - items
      - next
      title: LinearHistory
      type: object
    LinearObserve:
      additionalProperties: false
      examples:
      - x:
        - - 1
          - 0
          - 1
        - - 0
          - 1
          - 2
        - - 1
          - 1
          - 3
        - - 0
          - 0
          - -1
        - - 1
          - 0
          - -2
        y:
        - 2
        - 4
        - 6
        - -2
        - -4
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        x:
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        y:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          description: 'What the whole model should give: y = x @ coefficients + noise.'
        method:
          description: By default `"optimal"`.
          enum:
          - optimal
          - scalar_budget
          - robust_null
          - nominal_null
          type: string
        ridge:
          anyOf:
          - minimum: 0
            type: number
          - type: 'null'
          description: 'The penalty on the update, added to the mean loss. By default 0.01, or from the
            data for

            `optimal`.'
      required:
      - x
      - y
      title: LinearObserve
      type: object
    LinearProof:
      description: 'Numbers a and s for which (a + s) diag(a, s I) - N''N is positive semidefinite, where
        N is

        the exact [B0 d, rho B1 d, ..., rho Bm d]. No shift then moves the responses by over a + s.'
      properties:
        nominal_share:
          type: number
        shift_share:
          type: number
      required:
      - nominal_share
      - shift_share
      title: LinearProof
      type: object
    LinearScreen:
      additionalProperties: false
      examples:
      - updates:
        - - 0.01
          - 0
          - 0
        - - 0.5
          - 0
          - 0
        - - 0
          - 0
          - 9
      properties:
        updates:
          anyOf:
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - items:
              items:
                items:
                  type: number
                minItems: 1
                type: array
              minItems: 1
              type: array
            minItems: 1
            type: array
      required:
      - updates
      title: LinearScreen
      type: object
    LinearScreening:
      description: One entry for each candidate, judged alone against the state at `version`.
      properties:
        certified:
          items:
            type: boolean
          minItems: 1
          type: array
        bound:
          items:
            type: number
          minItems: 1
          type: array
        scale:
          items:
            type: number
          minItems: 1
          type: array
        version:
          type: integer
      required:
      - certified
      - bound
      - scale
      - version
      title: LinearScreening
      type: object
    LinearSession:
      properties:
        id:
          type: string
        kind:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        version:
          type: integer
        created_at:
          format: date-time
          type: string
        updated_at:
          description: When the session's state last changed.
          format: date-time
          type: string
        shape:
          description: 'The shape of the operators: [m + 1, r, p].'
          items:
            type: integer
          type: array
        rho:
          type: number
        tau:
          type: number
        eta:
          type: number
        coefficients:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
        baseline:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
        drift:
          $ref: '#/components/schemas/LinearCertificate'
          description: The certificate of the coefficients minus the baseline.
        columns:
          anyOf:
          - $ref: '#/components/schemas/LinearColumnNames'
          - type: 'null'
          description: Null until a table with a header is accepted.
      required:
      - id
      - kind
      - name
      - version
      - created_at
      - updated_at
      - shape
      - rho
      - tau
      - eta
      - coefficients
      - baseline
      - drift
      - columns
      title: LinearSession
      type: object
    LinearUpdate:
      additionalProperties: false
      examples:
      - on_excess: scale
        update:
        - 0.01
        - 0.04
        - 5
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        update:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: An increment, shaped like the coefficients. Give this or `new`.
        new:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: The whole new weights, which the session then holds bit for bit.
        old:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - items:
              items:
                type: number
              minItems: 1
              type: array
            minItems: 1
            type: array
          - type: 'null'
          description: 'The weights that `new` replaces. They must be the session''s, unless it started
            from zeros:

            such a session counts change alone, and takes the difference as an increment.'
        on_excess:
          description: By default `"reject"`.
          enum:
          - reject
          - scale
          - project
          type: string
      title: LinearUpdate
      type: object
    LinearViolation:
      properties:
        word:
          description: 'A shortest composition that moves the update: transitions from 1, left to right.'
          items:
            type: integer
          type: array
        change:
          type: number
      required:
      - word
      - change
      title: LinearViolation
      type: object
    Measure:
      properties:
        value:
          type: number
        low:
          anyOf:
          - type: number
          - type: 'null'
          description: With `high`, a 95% bootstrap interval.
        high:
          anyOf:
          - type: number
          - type: 'null'
        published:
          anyOf:
          - type: number
          - type: 'null'
          description: The paper's figure, given only when the parameters are the paper's.
        published_low:
          anyOf:
          - type: number
          - type: 'null'
        published_high:
          anyOf:
          - type: number
          - type: 'null'
        agrees:
          anyOf:
          - type: boolean
          - type: 'null'
          description: Whether `value` agrees with `published`. Timings are not judged.
        criterion:
          anyOf:
          - type: string
          - type: 'null'
          description: What agreement means for this figure.
        note:
          anyOf:
          - type: string
          - type: 'null'
          description: Why the figures differ, where they do not agree, or agree only roughly.
      required:
      - value
      title: Measure
      type: object
    NewJob:
      additionalProperties: false
      examples:
      - parameters:
          exhaustion: false
          p:
          - 64
          seeds:
          - 0
          - 1
        study: structured_shift
      properties:
        study:
          description: One of the names that `GET /v1/studies` lists.
          type: string
        parameters:
          additionalProperties: true
          description: Those left out keep the paper's values.
          type: object
        callback_url:
          anyOf:
          - maxLength: 2000
            type: string
          - type: 'null'
          description: Gets a signed message when the job ends. Its host must be one that the operator
            lists.
      required:
      - study
      title: NewJob
      type: object
    Origin:
      description: Where a fork came from, and what it left behind.
      properties:
        session:
          type: string
        version:
          type: integer
        statistics_kept:
          type: boolean
        released:
          items:
            items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          type: array
      required:
      - session
      - version
      - statistics_kept
      - released
      title: Origin
      type: object
    Problem:
      description: Why a request got no answer, as RFC 9457 words it. Nothing was changed.
      properties:
        type:
          default: about:blank
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
        errors:
          description: The first few faults in the request.
          items:
            $ref: '#/components/schemas/Fault'
          type: array
        error_count:
          default: 0
          description: How many faults were found in all.
          type: integer
      required:
      - type
      - title
      - status
      - detail
      - errors
      - error_count
      title: Problem
      type: object
    Progress:
      properties:
        done:
          type: integer
        total:
          description: The independent pieces of the study. The report is drawn after the last.
          type: integer
      required:
      - done
      - total
      title: Progress
      type: object
    Protocol:
      properties:
        study:
          type: string
        parameters:
          additionalProperties: true
          type: object
        as_published:
          description: Whether the parameters are the paper's, so that the figures are compared with it.
          type: boolean
        choices:
          additionalProperties:
            type: string
          description: What the papers leave open, and how it is settled here.
          type: object
        source_hash:
          description: SHA-256 of the package's Python source.
          type: string
        versions:
          additionalProperties:
            type: string
          type: object
      required:
      - study
      - parameters
      - as_published
      - choices
      - source_hash
      - versions
      title: Protocol
      type: object
    Reason:
      description: Why a change was accepted or rejected. The first seven accept it.
      enum:
      - within_budget
      - retained
      - scaled
      - projected
      - confirmed
      - protected
      - forked
      - over_budget
      - touches_protected
      - not_monotone
      - flips_retained
      - no_freedom
      - no_free_coefficients
      - no_gain
      - ebic_not_negative
      - too_little_data
      - error_too_large
      - outliers
      - conflicts_with_history
      - protect_unobserved
      title: Reason
      type: string
    Remedy:
      description: Something that the caller can try after a rejection.
      enum:
      - scale
      - project
      - learn
      - larger_budget
      - release
      - forget
      - method_optimal
      - method_auto
      - more_rows
      - open_rows
      - more_cells
      - cross_validate
      - lower_min_gain
      - raise_max_error
      - correct_rows
      - keep_outliers
      - narrow_protect
      - protect_unmeasured
      title: Remedy
      type: string
    Result:
      properties:
        protocol:
          $ref: '#/components/schemas/Protocol'
        summary:
          additionalProperties:
            additionalProperties:
              $ref: '#/components/schemas/Measure'
            type: object
          description: '`summary[method][metric]`.'
          type: object
        tables:
          additionalProperties:
            $ref: '#/components/schemas/Table'
          type: object
        checks:
          description: A check that no task of the grid bears on is left out.
          items:
            $ref: '#/components/schemas/Check'
          type: array
      required:
      - protocol
      - summary
      - tables
      - checks
      title: Result
      type: object
    ScaledClassifierCertificate:
      properties:
        certified:
          description: Whether every retained example's margin is positive and at least its floor.
          type: boolean
        arithmetic:
          description: The type in which inference must be computed. Any order of summation is covered.
          enum:
          - float32
          - float64
          type: string
        least_margin:
          description: Never above the true margin of any retained example.
          type: number
        flipped:
          description: The retained examples that fail.
          items:
            minimum: 0
            type: integer
          type: array
        witnesses:
          description: A witness for each of up to 100 examples that fail, worst first.
          items:
            $ref: '#/components/schemas/ClassifierWitness'
          type: array
        labels:
          description: The label of each example, as a row number.
          items:
            minimum: 0
            type: integer
          type: array
        retained:
          items:
            type: boolean
          minItems: 1
          type: array
        radius:
          items:
            type: number
          minItems: 1
          type: array
        etas:
          items:
            type: number
          minItems: 1
          type: array
        floors:
          items:
            type: number
          minItems: 1
          type: array
        new_class_start:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: '[p + 1]: the row and the bias that each new class starts from.'
        held:
          $ref: '#/components/schemas/ClassifierHeld'
        margins:
          description: '[r]: never above the true ones. The lowest float means that inference may overflow.'
          items:
            type: number
          minItems: 1
          type: array
        scale:
          description: How far from the baseline towards the new head one may go, from 0 to 1.
          type: number
      required:
      - certified
      - arithmetic
      - least_margin
      - flipped
      - witnesses
      - labels
      - retained
      - radius
      - etas
      - floors
      - held
      - margins
      - scale
      title: ScaledClassifierCertificate
      type: object
    ScaledLinearCertificate:
      properties:
        certified:
          description: Whether `bound` is at most tau.
          type: boolean
        bound:
          description: Never below the true worst case, the float64 inputs read as exact reals.
          type: number
        attained:
          description: The change that the adversary causes, the eta term included.
          type: number
        adversary:
          description: A shift inside the ball, [m].
          items:
            type: number
          minItems: 0
          type: array
        nominal:
          type: number
        structured:
          type: number
        residual:
          type: number
        triangle_bound:
          description: The sum of the three terms before it.
          type: number
        proof:
          $ref: '#/components/schemas/LinearProof'
        scale:
          description: 'The largest factor in [0, 1] whose float64 product with the update is certified.
            With a

            baseline, it is `baseline + scale * (update - baseline)` that is certified.'
          type: number
      required:
      - certified
      - bound
      - attained
      - adversary
      - nominal
      - structured
      - residual
      - triangle_bound
      - proof
      - scale
      title: ScaledLinearCertificate
      type: object
    ScaledSplineCertificate:
      properties:
        certified:
          type: boolean
        blocked:
          description: The frozen coefficients that the update touches.
          items:
            minimum: 0
            type: integer
          type: array
        intervals:
          items:
            $ref: '#/components/schemas/SplineIntervalChange'
          type: array
        scale:
          description: The largest factor in [0, 1] whose float64 product with the values is certified.
          type: number
      required:
      - certified
      - blocked
      - intervals
      - scale
      title: ScaledSplineCertificate
      type: object
    SessionPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SessionSummary'
          type: array
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Pass this as `cursor` for the items that follow; null at the end.
      required:
      - items
      - next
      title: SessionPage
      type: object
    SessionSummary:
      properties:
        id:
          type: string
        kind:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        version:
          type: integer
        created_at:
          format: date-time
          type: string
        updated_at:
          description: When the session's state last changed.
          format: date-time
          type: string
      required:
      - id
      - kind
      - name
      - version
      - created_at
      - updated_at
      title: SessionSummary
      type: object
    Signature:
      properties:
        keyid:
          type: string
        sig:
          type: string
      required:
      - keyid
      - sig
      title: Signature
      type: object
    SplineAddProtection:
      additionalProperties: false
      examples:
      - interval:
        - 0
        - 2
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        tolerance:
          description: How far the curve may yet move there, in all. With 0 it stays the same bit for
            bit. By default `0.0`.
          minimum: 0
          type: number
        unmeasured:
          description: Allow freezing a stretch that a fit has changed, but no rows have measured. By
            default `false`.
          type: boolean
      required:
      - interval
      title: SplineAddProtection
      type: object
    SplineCarrier:
      additionalProperties: false
      description: 'The known part of the curve: exactly one of these.'
      minProperties: 1
      properties:
        polynomial:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: '[c0, c1, ...] for c0 + c1 x + ...'
        table:
          anyOf:
          - $ref: '#/components/schemas/SplineTable'
          - type: 'null'
        formula:
          anyOf:
          - type: string
          - type: 'null'
          description: Numbers, `x`, `pi`, `+ - * / **` and elementary functions. Parsed, never run as
            code.
      title: SplineCarrier
      type: object
    SplineCertificate:
      properties:
        certified:
          type: boolean
        blocked:
          description: The frozen coefficients that the update touches.
          items:
            minimum: 0
            type: integer
          type: array
        intervals:
          items:
            $ref: '#/components/schemas/SplineIntervalChange'
          type: array
      required:
      - certified
      - blocked
      - intervals
      title: SplineCertificate
      type: object
    SplineCertify:
      additionalProperties: false
      examples:
      - cells: 20
        domain:
        - 0
        - 10
        indices:
        - 6
        - 12
        protected:
        - interval:
          - 0
          - 1
        - interval:
          - 1
          - 2
          tolerance: 0.01
        values:
        - 0.3
        - 1
      properties:
        domain:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        cells:
          anyOf:
          - maximum: 9007199254740992
            minimum: 1
            type: integer
          - type: 'null'
        knots:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: 'In place of `cells`: the knots of a self-refining session.'
        indices:
          items:
            minimum: 0
            type: integer
          type: array
        values:
          items:
            type: number
          minItems: 0
          type: array
        protected:
          items:
            $ref: '#/components/schemas/SplineProtect'
          type: array
      required:
      - domain
      - indices
      - values
      - protected
      title: SplineCertify
      type: object
    SplineCheck:
      additionalProperties: false
      description: Rows that should say y = factor * f^(derivative)(x), to within `tolerance`.
      examples:
      - tolerance: 0.01
        x:
        - 1
        - 5
        y:
        - 0.501
        - 2.498
      properties:
        x:
          items:
            type: number
          minItems: 1
          type: array
        y:
          items:
            type: number
          minItems: 1
          type: array
        tolerance:
          description: The largest residual that passes, in the unit of y.
          minimum: 0
          type: number
        sigma:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: Taken so that any batch of observations can be checked. It changes nothing.
        factor:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        derivative:
          anyOf:
          - enum:
            - 0
            - 1
            type: integer
          - items:
              enum:
              - 0
              - 1
              type: integer
            minItems: 1
            type: array
          - type: 'null'
          description: 1 for a row about the slope, 0 (the default) for one about the value.
        validation:
          anyOf:
          - items:
              type: boolean
            minItems: 1
            type: array
          - type: 'null'
          description: As `sigma`. Every row is checked.
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          description: By default the present one.
      required:
      - x
      - y
      - tolerance
      title: SplineCheck
      type: object
    SplineCheckResult:
      properties:
        passed:
          description: Whether no row failed.
          type: boolean
        residuals:
          description: Each y less what the curve gives for it.
          items:
            type: number
          minItems: 1
          type: array
        failed:
          description: The rows, from 0, whose residual is larger than the tolerance.
          items:
            minimum: 0
            type: integer
          type: array
        failed_lines:
          anyOf:
          - items:
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: The same as lines of the file, in the answer to a CSV.
        worst:
          description: The largest size of a residual.
          type: number
        worst_row:
          type: integer
        worst_line:
          anyOf:
          - type: integer
          - type: 'null'
        unsupported:
          description: The rows at whose x the curve is only a guess, so that their verdict says little.
          items:
            minimum: 0
            type: integer
          type: array
        unsupported_lines:
          anyOf:
          - items:
              minimum: 0
              type: integer
            type: array
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: The lines of a CSV that were passed over.
        version:
          type: integer
      required:
      - passed
      - residuals
      - failed
      - worst
      - worst_row
      - unsupported
      - version
      title: SplineCheckResult
      type: object
    SplineCreate:
      additionalProperties: false
      description: 'A curve on a closed domain: a known carrier plus a cubic spline that learns.'
      examples:
      - carrier:
          formula: x/2
        cells: 20
        domain:
        - 0
        - 10
        name: sensor 7
      properties:
        domain:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        cells:
          anyOf:
          - maximum: 9007199254740992
            minimum: 1
            type: integer
          - type: 'null'
          description: Fixes an even grid of so many cells. Without it and `coefficients`, fits insert
            knots.
        coefficients:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: Three more than the cells, which are 1,024 unless given; by default zeros.
        carrier:
          anyOf:
          - $ref: '#/components/schemas/SplineCarrier'
          - type: 'null'
        monotone:
          anyOf:
          - enum:
            - increasing
            - decreasing
            type: string
          - type: 'null'
          description: No accepted change lets the whole curve, carrier included, go the other way.
        labels:
          anyOf:
          - $ref: '#/components/schemas/SplineLabels'
          - type: 'null'
          description: By default the headings of the first CSV that is accepted.
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
      required:
      - domain
      title: SplineCreate
      type: object
    SplineDecision:
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        refinement:
          anyOf:
          - $ref: '#/components/schemas/SplineRefinement'
          - type: 'null'
          description: The knots that a fit inserted before `update`, whose indices count them in.
        update:
          $ref: '#/components/schemas/SplineSparseUpdate'
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/SplineCertificate'
        protected:
          anyOf:
          - $ref: '#/components/schemas/SplinePromise'
          - type: 'null'
          description: The interval that this decision protected.
        ebic:
          anyOf:
          - type: number
          - type: 'null'
          description: Twice the log odds against a change, as an extended BIC; a fit must make it negative.
        gain:
          anyOf:
          - type: number
          - type: 'null'
          description: One minus the weighted mean square error after, over that before.
        outliers:
          anyOf:
          - items:
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: The rows, from 0, that lie far outside the scatter of the rest, or contradict the
            curve.
        outlier_lines:
          anyOf:
          - items:
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: The same as lines of the file, in the answer to a CSV.
        rows:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many observations were sent.
        range:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: Their least and their greatest x.
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      - protected
      - ebic
      - gain
      - outliers
      title: SplineDecision
      type: object
    SplineEntry:
      properties:
        accepted:
          type: boolean
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          description: The reason in words for people, with what to try next.
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
          description: The message without its advice, given with `remedies` for clients that word their
            own.
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          description: What to try next, as codes.
        version:
          description: The session's version after this decision.
          type: integer
        scale:
          description: The factor by which the candidate was multiplied.
          type: number
        method:
          anyOf:
          - type: string
          - type: 'null'
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        refinement:
          anyOf:
          - $ref: '#/components/schemas/SplineRefinement'
          - type: 'null'
          description: The knots that a fit inserted before `update`, whose indices count them in.
        update:
          $ref: '#/components/schemas/SplineSparseUpdate'
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/SplineCertificate'
        protected:
          anyOf:
          - $ref: '#/components/schemas/SplinePromise'
          - type: 'null'
          description: The interval that this decision protected.
        ebic:
          anyOf:
          - type: number
          - type: 'null'
          description: Twice the log odds against a change, as an extended BIC; a fit must make it negative.
        gain:
          anyOf:
          - type: number
          - type: 'null'
          description: One minus the weighted mean square error after, over that before.
        outliers:
          anyOf:
          - items:
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: The rows, from 0, that lie far outside the scatter of the rest, or contradict the
            curve.
        outlier_lines:
          anyOf:
          - items:
              minimum: 0
              type: integer
            type: array
          - type: 'null'
          description: The same as lines of the file, in the answer to a CSV.
        rows:
          anyOf:
          - type: integer
          - type: 'null'
          description: How many observations were sent.
        range:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: Their least and their greatest x.
        number:
          description: The place in the session's history, from 1.
          type: integer
        action:
          enum:
          - update
          - observations
          - protection
          - fork
          type: string
        at:
          format: date-time
          type: string
        caller:
          anyOf:
          - type: string
          - type: 'null'
          description: The fingerprint of the API key that asked, when the service has keys.
        origin:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
        sha256:
          anyOf:
          - type: string
          - type: 'null'
          description: 'The SHA-256 of the request''s body: for a table, of the file as it was saved.'
        labels:
          anyOf:
          - $ref: '#/components/schemas/SplineLabels'
          - type: 'null'
          description: The labels that the session took from this CSV.
      required:
      - accepted
      - reason
      - message
      - version
      - scale
      - method
      - error_before
      - error_after
      - update
      - certificate
      - protected
      - ebic
      - gain
      - outliers
      - number
      - action
      - at
      - caller
      - origin
      title: SplineEntry
      type: object
    SplineFork:
      additionalProperties: false
      examples:
      - name: second attempt
        version: 0
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          description: The version to start from; by default the present one.
        forget:
          description: Start without the statistics of the observations accepted so far. By default `false`.
          type: boolean
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: By default the name of the original.
        release:
          description: Protected intervals to leave behind, by their exact ends.
          items:
            items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          type: array
        domain:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: A wider domain, which the carrier must cover.
      title: SplineFork
      type: object
    SplineHistory:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SplineEntry'
          type: array
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Pass this as `cursor` for the items that follow; null at the end.
      required:
      - items
      - next
      title: SplineHistory
      type: object
    SplineIntervalChange:
      properties:
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        tolerance:
          type: number
        max_change:
          description: Never below the largest change on the interval since it was protected.
          type: number
        at:
          description: An x where the change is largest.
          type: number
        l2_squared:
          description: The integral of the squared change.
          type: number
      required:
      - interval
      - tolerance
      - max_change
      - at
      - l2_squared
      title: SplineIntervalChange
      type: object
    SplineInverse:
      additionalProperties: false
      examples:
      - y:
        - 1
        - 2.5
      properties:
        y:
          items:
            type: number
          minItems: 1
          type: array
        interval:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: The range of x to search. Only what is supported in it is searched.
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          description: By default the present one.
      required:
      - y
      title: SplineInverse
      type: object
    SplineLabels:
      additionalProperties: false
      description: The names of the two axes, with their units, for pages and tables.
      properties:
        x:
          maxLength: 500
          pattern: ^[^\x00]*$
          type: string
        y:
          maxLength: 500
          pattern: ^[^\x00]*$
          type: string
      required:
      - x
      - y
      title: SplineLabels
      type: object
    SplineLookupTable:
      description: Straight lines through the points, held at the first and the last beyond them.
      properties:
        x:
          description: 'The inputs, in rising order: values of the curve''s y, if `inverse`.'
          items:
            type: number
          minItems: 1
          type: array
        y:
          items:
            type: number
          minItems: 1
          type: array
        bound:
          description: Never below the error anywhere in `interval`, exactly or as the C form computes
            it.
          type: number
        interval:
          description: The range of the curve's x that `bound` covers. It holds the one that was asked
            for.
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        inverse:
          type: boolean
        dtype:
          enum:
          - float64
          - float32
          type: string
        supported:
          description: False if some of the interval is only a guess.
          type: boolean
        labels:
          anyOf:
          - $ref: '#/components/schemas/SplineLabels'
          - type: 'null'
          description: Of the table's own `x` and `y`.
        version:
          type: integer
      required:
      - x
      - y
      - bound
      - interval
      - inverse
      - dtype
      - supported
      - labels
      - version
      title: SplineLookupTable
      type: object
    SplineMakeTable:
      additionalProperties: false
      examples:
      - dtype: float32
        interval:
        - 0
        - 10
        max_error: 0.001
      properties:
        max_error:
          description: 'In the unit of the table''s output: that of x, if `inverse`.'
          exclusiveMinimum: 0
          type: number
        interval:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: Of the curve's x, also if `inverse`. By default from the first supported x to the
            last.
        inverse:
          description: Whether the table gives the curve's x from its y. By default `false`.
          type: boolean
        unmeasured:
          description: Whether the interval may hold stretches where the curve is only a guess. By default
            `false`.
          type: boolean
        dtype:
          description: By default `"float64"`.
          enum:
          - float64
          - float32
          type: string
        format:
          description: All three hold the same points. By default `"json"`.
          enum:
          - json
          - csv
          - c
          type: string
        name:
          description: Of the C function, and of the file. By default `"lookup"`.
          pattern: ^[A-Za-z][A-Za-z0-9_]{0,62}$
          type: string
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          description: By default the present one.
      required:
      - max_error
      title: SplineMakeTable
      type: object
    SplineObserve:
      additionalProperties: false
      examples:
      - protect:
        - 4
        - 6
        x:
        - 4
        - 4.25
        - 4.5
        - 4.75
        - 5
        - 5.25
        - 5.5
        - 5.75
        - 6
        y:
        - 3.01
        - 3.12
        - 3.26
        - 3.37
        - 3.5
        - 3.63
        - 3.74
        - 3.88
        - 4.0
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        x:
          items:
            type: number
          minItems: 1
          type: array
        y:
          items:
            type: number
          minItems: 1
          type: array
        sigma:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: A session's batches give it always or never.
        factor:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        derivative:
          anyOf:
          - enum:
            - 0
            - 1
            type: integer
          - items:
              enum:
              - 0
              - 1
              type: integer
            minItems: 1
            type: array
          - type: 'null'
          description: 1 for a row about the slope, 0 (the default) for one about the value.
        validation:
          anyOf:
          - items:
              type: boolean
            minItems: 1
            type: array
          - type: 'null'
          description: Rows that judge the candidate and are not fitted. Without it, rows are cross-validated.
        min_gain:
          description: The share of the mean square error that the candidate must remove. By default `0.05`.
          maximum: 1
          minimum: 0
          type: number
        protect:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: An interval to protect if, and as, the change is accepted.
        method:
          description: By default `"auto"`.
          enum:
          - auto
          - one_atom
          - sparse
          - smooth
          type: string
        max_error:
          anyOf:
          - minimum: 0
            type: number
          - type: 'null'
          description: The largest root mean square error with which a fit may be accepted.
        keep_outliers:
          description: Take every row as real, however far it lies from the rest. By default `false`.
          type: boolean
      required:
      - x
      - y
      title: SplineObserve
      type: object
    SplinePredict:
      additionalProperties: false
      examples:
      - x:
        - 1
        - 5
        - 9.5
      properties:
        x:
          items:
            type: number
          minItems: 1
          type: array
        derivative:
          anyOf:
          - enum:
            - 0
            - 1
            type: integer
          - items:
              enum:
              - 0
              - 1
              type: integer
            minItems: 1
            type: array
          - type: 'null'
          description: 1 for the slope, 0 (the default) for the value.
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          description: By default the present one.
      required:
      - x
      title: SplinePredict
      type: object
    SplinePrediction:
      properties:
        y:
          items:
            type: number
          minItems: 1
          type: array
        protected:
          description: Whether each x lies in a protected interval.
          items:
            type: boolean
          minItems: 1
          type: array
        uncertainty:
          description: The standard uncertainty of `y`; null (NaN in npz) where it is not measured or
            not known.
          items:
            type:
            - number
            - 'null'
          minItems: 1
          type: array
        measured:
          description: Whether accepted rows determine the curve there, and no update has moved it off
            them.
          items:
            type: boolean
          minItems: 1
          type: array
        supported:
          description: Whether the curve there is measured or was given, and is not a fit's guess.
          items:
            type: boolean
          minItems: 1
          type: array
        version:
          type: integer
      required:
      - y
      - protected
      - uncertainty
      - measured
      - supported
      - version
      title: SplinePrediction
      type: object
    SplinePromise:
      properties:
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        tolerance:
          type: number
      required:
      - interval
      - tolerance
      title: SplinePromise
      type: object
    SplineProtect:
      additionalProperties: false
      properties:
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        tolerance:
          description: How far the curve may yet move there, in all. With 0 it stays the same bit for
            bit. By default `0.0`.
          minimum: 0
          type: number
      required:
      - interval
      title: SplineProtect
      type: object
    SplineProtectedInterval:
      properties:
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        tolerance:
          type: number
        version:
          description: The version that protected it; 0 if a fork inherited it.
          type: integer
        drift:
          description: Never below the largest change on the interval since then.
          type: number
      required:
      - interval
      - tolerance
      - version
      - drift
      title: SplineProtectedInterval
      type: object
    SplineProtection:
      properties:
        intervals:
          items:
            $ref: '#/components/schemas/SplineProtectedInterval'
          type: array
        mask:
          items:
            type: boolean
          minItems: 1
          type: array
        frozen:
          type: integer
        free:
          type: integer
        open:
          description: The ranges of x that can still change.
          items:
            items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          type: array
        version:
          type: integer
      required:
      - intervals
      - mask
      - frozen
      - free
      - open
      - version
      title: SplineProtection
      type: object
    SplineRefinement:
      properties:
        knots:
          description: The inserted knots.
          items:
            type: number
          minItems: 1
          type: array
        indices:
          description: On the knots that result, the coefficients that changed. The rest keep values and
            order.
          items:
            minimum: 0
            type: integer
          type: array
        coefficients:
          description: Their values, which leave the curve as it was, to rounding.
          items:
            type: number
          minItems: 1
          type: array
      required:
      - knots
      - indices
      - coefficients
      title: SplineRefinement
      type: object
    SplineRow:
      properties:
        batch:
          description: Which accepted batch it came in, from 0.
          type: integer
        version:
          description: The version that its batch made; 0 if a fork inherited it.
          type: integer
        row:
          description: Its place in that batch, from 0.
          type: integer
        x:
          type: number
        y:
          type: number
        sigma:
          anyOf:
          - type: number
          - type: 'null'
        factor:
          anyOf:
          - type: number
          - type: 'null'
        derivative:
          type: integer
        validation:
          type: boolean
        count:
          description: 'How many rows it is the mean of: 1, unless its batch had over 10,000 and was condensed.'
          type: integer
        residual:
          description: '`y` less what the curve now makes of this row.'
          type: number
      required:
      - batch
      - version
      - row
      - x
      - y
      - sigma
      - factor
      - derivative
      - validation
      - count
      - residual
      title: SplineRow
      type: object
    SplineRowPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SplineRow'
          type: array
        next:
          anyOf:
          - type: string
          - type: 'null'
          description: Pass this as `cursor` for the items that follow; null at the end.
        version:
          type: integer
      required:
      - items
      - next
      - version
      title: SplineRowPage
      type: object
    SplineSession:
      properties:
        id:
          type: string
        kind:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        version:
          type: integer
        created_at:
          format: date-time
          type: string
        updated_at:
          description: When the session's state last changed.
          format: date-time
          type: string
        domain:
          items:
            type: number
          maxItems: 2
          minItems: 2
          type: array
        cells:
          type: integer
        refining:
          description: Whether fits may insert knots. By default `false`.
          type: boolean
        carrier:
          anyOf:
          - $ref: '#/components/schemas/SplineCarrier'
          - type: 'null'
        monotone:
          anyOf:
          - enum:
            - increasing
            - decreasing
            type: string
          - type: 'null'
        labels:
          anyOf:
          - $ref: '#/components/schemas/SplineLabels'
          - type: 'null'
        coefficients:
          items:
            type: number
          minItems: 1
          type: array
        knots:
          description: With the coefficients and degree 3, the arguments of SciPy's `BSpline`.
          items:
            type: number
          minItems: 1
          type: array
        protected_mask:
          description: Which coefficients are frozen.
          items:
            type: boolean
          minItems: 1
          type: array
      required:
      - id
      - kind
      - name
      - version
      - created_at
      - updated_at
      - domain
      - cells
      - refining
      - carrier
      - monotone
      - labels
      - coefficients
      - knots
      - protected_mask
      title: SplineSession
      type: object
    SplineSolution:
      properties:
        x:
          description: For each y, the one x at which the curve has that value.
          items:
            type: number
          minItems: 1
          type: array
        uncertainty:
          description: The curve's standard uncertainty there, over its slope; null (NaN in npz) if not
            known.
          items:
            type:
            - number
            - 'null'
          minItems: 1
          type: array
        version:
          type: integer
      required:
      - x
      - uncertainty
      - version
      title: SplineSolution
      type: object
    SplineSparseUpdate:
      properties:
        indices:
          items:
            minimum: 0
            type: integer
          type: array
        values:
          items:
            type: number
          minItems: 0
          type: array
      required:
      - indices
      - values
      title: SplineSparseUpdate
      type: object
    SplineStatistics:
      description: The normal equations of the fitted rows, carrier subtracted, weighted by 1/sigma^2.
      properties:
        rows:
          type: integer
        band:
          description: In LAPACK's lower form.
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          type: array
        rhs:
          items:
            type: number
          minItems: 1
          type: array
        yty:
          type: number
        version:
          type: integer
      required:
      - rows
      - band
      - rhs
      - yty
      - version
      title: SplineStatistics
      type: object
    SplineTable:
      additionalProperties: false
      description: Straight lines through points with distinct x, in any order, that cover the domain.
      properties:
        x:
          items:
            type: number
          minItems: 1
          type: array
        y:
          items:
            type: number
          minItems: 1
          type: array
      required:
      - x
      - y
      title: SplineTable
      type: object
    SplineUpdate:
      additionalProperties: false
      examples:
      - indices:
        - 20
        - 21
        values:
        - 0.5
        - -0.25
      properties:
        note:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
        x:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        y:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        sigma:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          description: A session's batches give it always or never.
        factor:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
        derivative:
          anyOf:
          - enum:
            - 0
            - 1
            type: integer
          - items:
              enum:
              - 0
              - 1
              type: integer
            minItems: 1
            type: array
          - type: 'null'
          description: 1 for a row about the slope, 0 (the default) for one about the value.
        validation:
          anyOf:
          - items:
              type: boolean
            minItems: 1
            type: array
          - type: 'null'
          description: Rows that judge the candidate and are not fitted. Without it, rows are cross-validated.
        min_gain:
          description: The share of the mean square error that the candidate must remove. By default `0.05`.
          maximum: 1
          minimum: 0
          type: number
        protect:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          description: An interval to protect if, and as, the change is accepted.
        indices:
          items:
            minimum: 0
            type: integer
          type: array
        values:
          items:
            type: number
          minItems: 0
          type: array
        on_excess:
          description: By default `"reject"`.
          enum:
          - reject
          - scale
          - project
          type: string
      required:
      - indices
      - values
      title: SplineUpdate
      type: object
    Study:
      properties:
        name:
          type: string
        description:
          type: string
        parameters:
          additionalProperties: true
          description: The defaults, which are the paper's.
          type: object
        parameters_schema:
          additionalProperties: true
          description: Their meanings and limits, as JSON Schema.
          type: object
      required:
      - name
      - description
      - parameters
      - parameters_schema
      title: Study
      type: object
    StudyList:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Study'
          type: array
      required:
      - items
      title: StudyList
      type: object
    Table:
      properties:
        title:
          type: string
        description:
          type: string
        rows:
          additionalProperties:
            additionalProperties:
              $ref: '#/components/schemas/Measure'
            type: object
          description: '`rows[row][column]`, like the summary.'
          type: object
      required:
      - title
      - description
      - rows
      title: Table
      type: object
  headers:
    ETag:
      description: The session's `version` in quotes, for `If-Match` and `If-None-Match`.
      required: true
      schema:
        type: string
    Location:
      description: The path of what was created.
      required: true
      schema:
        type: string
    Retry-After:
      description: The seconds to wait before the request is sent again.
      required: true
      schema:
        type: string
    X-Request-ID:
      description: Finds the request in the log. It is the caller's own, if one was sent.
      required: true
      schema:
        type: string
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: One of RETCERT_API_KEYS.
    basic:
      type: http
      scheme: basic
      description: The same, as the password.
security:
- {}
- bearer: []
- basic: []
