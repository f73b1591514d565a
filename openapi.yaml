openapi: 3.1.0
info:
  title: retcert
  description: 'May this update be applied without changing what must be retained?


    A rejected update is an answer (200, `accepted: false`), and an error is a problem document.

    Arrays travel as JSON or as `application/x-npz`, with one entry for each top-level field.'
  version: 0.2.0
paths:
  /v1/linear/certify:
    post:
      tags:
      - linear
      summary: Certify an update
      description: The worst change that the update causes under any shift in the ball, and a safe scale.
      operationId: linear_certify
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScaledLinearCertificate'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__linear__Certify'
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
      description: How much freedom is left to updates that move nothing under any shift.
      operationId: linear_analyze
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Analysis'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Analyze'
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
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/linear/analyze" -H ''Content-Type: application/json'' -d
          ''{"basis": true, "operators": [[[1, 0, 0]], [[0, 1, 0]]]}'''
  /v1/linear/closure:
    post:
      tags:
      - linear
      summary: Close under compositions
      description: What is observed once transitions follow one another, and a word that moves the update.
      operationId: linear_close
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Closure'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Close'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__linear__Update'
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
        description: With a table only.
        schema:
          default: optimal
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__linear__Observe'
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
                $ref: '#/components/schemas/Screening'
            application/x-npz:
              schema:
                type: string
                format: binary
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Screen'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__linear__Create'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinearSession'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The service has no signing key.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/attestation"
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/linear/sessions/$ID/export" -o session.zip
  /v1/spline/certify:
    post:
      tags:
      - spline
      summary: Certify an update
      description: The largest change that the update causes on each protected interval, and a safe scale.
      operationId: spline_certify
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScaledSplineCertificate'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__spline__Certify'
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
      description: Fits the free coefficients. The fit, `protect` and the statistics are committed together.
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
        schema:
          default: 0.05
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
        description: With a table only.
        schema:
          default: auto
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__spline__Observe'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '428':
          description: The request means something only against a known version, and has no If-Match.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__spline__Update'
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
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/updates" -H ''Content-Type: application/json''
          -d ''{"indices": [20, 21], "values": [0.5, -0.25]}'''
  /v1/spline/sessions/{id}/protection:
    get:
      tags:
      - spline
      summary: Read the protection
      description: What is protected, and what room is left to learn in.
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
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Protection'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/protection"
    post:
      tags:
      - spline
      summary: Protect an interval
      description: Holds the curve as it is now on the interval. Only a fork can leave that behind.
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
                $ref: '#/components/schemas/Protection'
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AddProtection'
            example:
              interval:
              - 0
              - 2
          application/x-npz:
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
      description: The whole model, carrier included, at each x.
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
                $ref: '#/components/schemas/Prediction'
            application/x-npz:
              schema:
                type: string
                format: binary
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Predict'
            example:
              x:
              - 1
              - 5
              - 9.5
          application/x-npz:
            schema:
              type: string
              format: binary
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/spline/sessions/$ID/predict" -H ''Content-Type: application/json''
          -d ''{"x": [1, 5, 9.5]}'''
  /v1/spline/sessions/{id}/statistics:
    get:
      tags:
      - spline
      summary: Read the statistics
      description: The banded normal equations of all the rows that accepted fits have used.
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
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Statistics'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/statistics"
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/retcert__wire__spline__Create'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: If-Match does not name the present version.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SplineSession'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The service has no signing key.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/attestation"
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/spline/sessions/$ID/export" -o session.zip
  /v1/studies:
    get:
      tags:
      - jobs
      summary: List the studies
      description: Each with its parameters, whose defaults are the papers' grids and seeds.
      operationId: jobs_list_studies
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StudyList'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '400':
          description: The body is not what its media type says.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit on size or memory.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '415':
          description: The body is of a media type that the route does not take.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: The queue is full.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
      x-codeSamples:
      - lang: shell
        source: 'curl -X POST "$RETCERT_URL/v1/jobs" -H ''Content-Type: application/json'' -d ''{"parameters":
          {"exhaustion": false, "p": [64], "seeds": [0, 1]}, "study": "structured_shift"}'''
    get:
      tags:
      - jobs
      summary: List jobs
      description: Oldest first.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs"
  /v1/jobs/{id}:
    get:
      tags:
      - jobs
      summary: Read a job
      description: Its status and progress, and its error if it failed.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID"
    delete:
      tags:
      - jobs
      summary: Delete a job
      description: Stops it if need be. Its results go with it, and no further callback is made.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X DELETE "$RETCERT_URL/v1/jobs/$ID"
  /v1/jobs/{id}/cancel:
    post:
      tags:
      - jobs
      summary: Cancel a job
      description: A job that has already ended is answered as it is.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X POST "$RETCERT_URL/v1/jobs/$ID/cancel"
  /v1/jobs/{id}/result:
    get:
      tags:
      - jobs
      summary: Read the result
      description: The protocol, the figures beside the published ones, and the checks.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/result"
  /v1/jobs/{id}/rows.csv:
    get:
      tags:
      - jobs
      summary: Download the rows
      description: One row for each task and method.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/rows.csv"
  /v1/jobs/{id}/arrays.npz:
    get:
      tags:
      - jobs
      summary: Download the arrays
      description: The updates and their adversaries, for `numpy.load`.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/v1/jobs/$ID/arrays.npz"
  /v1/jobs/{id}/report:
    get:
      tags:
      - jobs
      summary: Read the report
      description: One self-contained page with the tables, the checks and the plots.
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
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: There is no such session, version or job.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The job has not succeeded.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/healthz"
      security: []
  /metrics:
    get:
      tags:
      - service
      summary: Read the metrics
      description: In Prometheus's text format, summed over this server's processes.
      operationId: service_read_metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        '401':
          description: The request carries no key that the service knows.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '403':
          description: The key is read-only, or the Host or Origin is foreign.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: A field or a parameter is wrong. The problem's `errors` say which and why.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: The service is overloaded or its database is away. Retry after `Retry-After` seconds.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      x-codeSamples:
      - lang: shell
        source: curl -X GET "$RETCERT_URL/readyz"
      security: []
components:
  schemas:
    AddProtection:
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          title: Interval
          type: array
        tolerance:
          default: 0.0
          description: How far the curve may yet move there, in all. With 0 it stays the same bit for
            bit.
          minimum: 0
          title: Tolerance
          type: number
      required:
      - interval
      title: AddProtection
      type: object
    Analysis:
      properties:
        rank:
          type: integer
          title: Rank
        nullity:
          type: integer
          title: Nullity
        exhausted:
          type: boolean
          title: Exhausted
          description: Whether no update but zero leaves every operator unmoved.
        singular_values:
          items:
            type: number
          type: array
          minItems: 0
          title: Singular Values
        tolerance:
          type: number
          title: Tolerance
        circuit:
          anyOf:
          - $ref: '#/components/schemas/Circuit'
          - type: 'null'
        kernel:
          anyOf:
          - items:
              items:
                type: number
              type: array
              minItems: 0
            type: array
            minItems: 0
          - type: 'null'
          title: Kernel
      type: object
      required:
      - rank
      - nullity
      - exhausted
      - singular_values
      - tolerance
      - circuit
      - kernel
      title: Analysis
    Analyze:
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
          title: Operators
          type: array
        basis:
          default: false
          description: Also give a basis of the kernel.
          title: Basis
          type: boolean
      required:
      - operators
      title: Analyze
      type: object
    Callback:
      properties:
        status:
          type: string
          enum:
          - pending
          - delivered
          - abandoned
          title: Status
        attempts:
          type: integer
          title: Attempts
      type: object
      required:
      - status
      - attempts
      title: Callback
      description: The URL is not given back, as it may hold a secret.
    Carrier:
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
          default: null
          description: '[c0, c1, ...] for c0 + c1 x + ...'
          title: Polynomial
        table:
          anyOf:
          - $ref: '#/components/schemas/Table'
          - type: 'null'
          default: null
        formula:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: Numbers, `x`, `pi`, `+ - * / **` and elementary functions. Parsed, never run as
            code.
          title: Formula
      title: Carrier
      type: object
    Check:
      properties:
        name:
          type: string
          title: Name
        passed:
          type: boolean
          title: Passed
          description: Whether `value` stands in `relation` to `threshold`.
        value:
          type: number
          title: Value
        relation:
          type: string
          enum:
          - <=
          - '>='
          - '>'
          title: Relation
        threshold:
          type: number
          title: Threshold
        description:
          type: string
          title: Description
        required:
          type: boolean
          title: Required
          description: 'Whether a failure is a fault. It is not where the paper reports the same failure,
            nor for

            an empirical finding tried with other parameters than those it was made with.'
          default: true
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: Why this failure is no fault.
      type: object
      required:
      - name
      - passed
      - value
      - relation
      - threshold
      - description
      - required
      title: Check
    Circuit:
      properties:
        support:
          items:
            type: integer
            minimum: 0.0
          type: array
          title: Support
        update:
          items:
            type: number
          type: array
          minItems: 1
          title: Update
      type: object
      required:
      - support
      - update
      title: Circuit
      description: An update in the kernel with no coordinate to spare.
    Close:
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
          title: Baseline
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
          title: Transitions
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
          default: null
          description: An update to test against every composition of the transitions.
          title: Update
      required:
      - baseline
      - transitions
      title: Close
      type: object
    Closure:
      properties:
        ranks:
          items:
            type: integer
          type: array
          title: Ranks
          description: The rank of the observation space at each depth of composition.
        rank:
          type: integer
          title: Rank
        nullity:
          type: integer
          title: Nullity
        violation:
          anyOf:
          - $ref: '#/components/schemas/Violation'
          - type: 'null'
      type: object
      required:
      - ranks
      - rank
      - nullity
      - violation
      title: Closure
    ColumnNames:
      properties:
        x:
          items:
            type: string
          type: array
          title: X
          description: Of the features, in the order of the coefficients.
        y:
          items:
            type: string
          type: array
          title: Y
          description: Of the outputs.
      type: object
      required:
      - x
      - y
      title: ColumnNames
      description: The headings of the first table that a session accepted. Later ones are matched to
        them.
    Envelope:
      properties:
        payload:
          type: string
          title: Payload
        payloadType:
          type: string
          title: Payloadtype
        signatures:
          items:
            $ref: '#/components/schemas/Signature'
          type: array
          title: Signatures
      type: object
      required:
      - payload
      - payloadType
      - signatures
      title: Envelope
      description: A DSSE envelope. Its payload is an in-toto statement, in base64.
    Fault:
      description: One thing wrong with a request.
      properties:
        pointer:
          description: A JSON pointer into the body, or `/query/NAME` or `/header/NAME`.
          title: Pointer
          type: string
        detail:
          description: What was found there, and what was expected.
          title: Detail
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: The version to start from; by default the present one.
          title: Version
        forget:
          default: false
          description: Start without the statistics of the observations accepted so far.
          title: Forget
          type: boolean
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          default: null
          description: By default the name of the original.
          title: Name
      title: Fork
      type: object
    Health:
      properties:
        status:
          type: string
          const: ok
          title: Status
          default: ok
      type: object
      required:
      - status
      title: Health
    IntervalChange:
      properties:
        interval:
          items:
            type: number
          type: array
          maxItems: 2
          minItems: 2
          title: Interval
        tolerance:
          type: number
          title: Tolerance
        max_change:
          type: number
          title: Max Change
          description: Never below the largest change on the interval since it was protected.
        at:
          type: number
          title: At
          description: An x where the change is largest.
        l2_squared:
          type: number
          title: L2 Squared
          description: The integral of the squared change.
      type: object
      required:
      - interval
      - tolerance
      - max_change
      - at
      - l2_squared
      title: IntervalChange
    Job:
      properties:
        id:
          type: string
          title: Id
        study:
          type: string
          title: Study
        parameters:
          additionalProperties: true
          type: object
          title: Parameters
          description: With the defaults filled in.
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
          description: Why the job failed.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        callback:
          anyOf:
          - $ref: '#/components/schemas/Callback'
          - type: 'null'
      type: object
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
    JobPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Job'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass this as `cursor` for the items that follow; null at the end.
      type: object
      required:
      - items
      - next
      title: JobPage
    Labels:
      additionalProperties: false
      description: The names of the two axes, with their units, for pages and tables.
      properties:
        x:
          maxLength: 500
          pattern: ^[^\x00]*$
          title: X
          type: string
        y:
          maxLength: 500
          pattern: ^[^\x00]*$
          title: Y
          type: string
      required:
      - x
      - y
      title: Labels
      type: object
    LinearCertificate:
      properties:
        certified:
          type: boolean
          title: Certified
          description: Whether `bound` is at most tau.
        bound:
          type: number
          title: Bound
          description: Never below the true worst case, the float64 inputs read as exact reals.
        attained:
          type: number
          title: Attained
          description: The change that the adversary causes, the eta term included.
        adversary:
          items:
            type: number
          type: array
          minItems: 0
          title: Adversary
          description: A shift inside the ball, [m].
        nominal:
          type: number
          title: Nominal
        structured:
          type: number
          title: Structured
        residual:
          type: number
          title: Residual
        triangle_bound:
          type: number
          title: Triangle Bound
          description: The sum of the three terms before it.
        proof:
          $ref: '#/components/schemas/Proof'
      type: object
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
      description: The worst case lies in [`attained`, `bound`].
    LinearDecision:
      properties:
        accepted:
          type: boolean
          title: Accepted
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          type: string
          title: Message
          description: The same for people, with what to try next.
        finding:
          anyOf:
          - type: string
          - type: 'null'
          title: Finding
          description: 'With `remedies`: the message without its advice, for an interface that words its
            own.'
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          title: Remedies
          description: What to try next, as codes.
        version:
          type: integer
          title: Version
          description: The session's version after this decision.
        scale:
          type: number
          title: Scale
          description: The factor by which the candidate was multiplied.
        method:
          anyOf:
          - type: string
          - type: 'null'
          title: Method
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          title: Error Before
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
          title: Error After
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Skipped Lines
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        update:
          anyOf:
          - items:
              type: number
            type: array
            minItems: 1
          - items:
              items:
                type: number
              type: array
              minItems: 1
            type: array
            minItems: 1
          title: Update
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/LinearCertificate'
          description: For the coefficients after the update, minus the baseline.
        coefficients:
          anyOf:
          - items:
              type: number
            type: array
            minItems: 1
          - items:
              items:
                type: number
              type: array
              minItems: 1
            type: array
            minItems: 1
          - type: 'null'
          title: Coefficients
          description: The weights sent as `new`, where adding `update` in float64 would not give their
            bits.
        columns:
          anyOf:
          - $ref: '#/components/schemas/ColumnNames'
          - type: 'null'
          description: 'Only in history: the names that the session has from this decision on.'
      type: object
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
    LinearEntry:
      properties:
        accepted:
          type: boolean
          title: Accepted
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          type: string
          title: Message
          description: The same for people, with what to try next.
        finding:
          anyOf:
          - type: string
          - type: 'null'
          title: Finding
          description: 'With `remedies`: the message without its advice, for an interface that words its
            own.'
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          title: Remedies
          description: What to try next, as codes.
        version:
          type: integer
          title: Version
          description: The session's version after this decision.
        scale:
          type: number
          title: Scale
          description: The factor by which the candidate was multiplied.
        method:
          anyOf:
          - type: string
          - type: 'null'
          title: Method
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          title: Error Before
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
          title: Error After
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Skipped Lines
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        update:
          anyOf:
          - items:
              type: number
            type: array
            minItems: 1
          - items:
              items:
                type: number
              type: array
              minItems: 1
            type: array
            minItems: 1
          title: Update
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/LinearCertificate'
          description: For the coefficients after the update, minus the baseline.
        coefficients:
          anyOf:
          - items:
              type: number
            type: array
            minItems: 1
          - items:
              items:
                type: number
              type: array
              minItems: 1
            type: array
            minItems: 1
          - type: 'null'
          title: Coefficients
          description: The weights sent as `new`, where adding `update` in float64 would not give their
            bits.
        columns:
          anyOf:
          - $ref: '#/components/schemas/ColumnNames'
          - type: 'null'
          description: 'Only in history: the names that the session has from this decision on.'
        number:
          type: integer
          title: Number
          description: The place in the session's history, from 1.
        action:
          type: string
          enum:
          - update
          - observations
          - protection
          - fork
          title: Action
        at:
          type: string
          format: date-time
          title: At
        caller:
          anyOf:
          - type: string
          - type: 'null'
          title: Caller
          description: The fingerprint of the API key that asked, when the service has keys.
        origin:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
        sha256:
          anyOf:
          - type: string
          - type: 'null'
          title: Sha256
          description: 'The SHA-256 of the request''s body: for a table, of the file as it was saved.'
      type: object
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
    LinearHistory:
      properties:
        items:
          items:
            $ref: '#/components/schemas/LinearEntry'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass this as `cursor` for the items that follow; null at the end.
      type: object
      required:
      - items
      - next
      title: LinearHistory
    LinearSession:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        version:
          type: integer
          title: Version
        created_at:
          type: string
          format: date-time
          title: Created At
        updated_at:
          type: string
          format: date-time
          title: Updated At
          description: When the session's state last changed.
        shape:
          items:
            type: integer
          type: array
          title: Shape
          description: 'Of the operators: [m + 1, r, p].'
        rho:
          type: number
          title: Rho
        tau:
          type: number
          title: Tau
        eta:
          type: number
          title: Eta
        coefficients:
          anyOf:
          - items:
              type: number
            type: array
            minItems: 1
          - items:
              items:
                type: number
              type: array
              minItems: 1
            type: array
            minItems: 1
          title: Coefficients
        baseline:
          anyOf:
          - items:
              type: number
            type: array
            minItems: 1
          - items:
              items:
                type: number
              type: array
              minItems: 1
            type: array
            minItems: 1
          title: Baseline
        drift:
          $ref: '#/components/schemas/LinearCertificate'
          description: The certificate of the coefficients minus the baseline.
        columns:
          anyOf:
          - $ref: '#/components/schemas/ColumnNames'
          - type: 'null'
          description: Null until a table with a header is accepted.
      type: object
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
    Measure:
      properties:
        value:
          type: number
          title: Value
        low:
          anyOf:
          - type: number
          - type: 'null'
          title: Low
          description: With `high`, a 95% bootstrap interval.
        high:
          anyOf:
          - type: number
          - type: 'null'
          title: High
        published:
          anyOf:
          - type: number
          - type: 'null'
          title: Published
          description: The paper's figure, given only when the parameters are the paper's.
        published_low:
          anyOf:
          - type: number
          - type: 'null'
          title: Published Low
        published_high:
          anyOf:
          - type: number
          - type: 'null'
          title: Published High
        agrees:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Agrees
          description: Whether `value` agrees with `published`. Timings are not judged.
        criterion:
          anyOf:
          - type: string
          - type: 'null'
          title: Criterion
          description: What agreement means for this figure.
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: Why the figures differ, where they do not agree, or agree only roughly.
      type: object
      required:
      - value
      title: Measure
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
          title: Study
          type: string
        parameters:
          additionalProperties: true
          description: Those left out keep the paper's values.
          title: Parameters
          type: object
        callback_url:
          anyOf:
          - maxLength: 2000
            type: string
          - type: 'null'
          default: null
          description: Gets a signed message when the job ends. Its host must be one that the operator
            lists.
          title: Callback Url
      required:
      - study
      title: NewJob
      type: object
    Origin:
      properties:
        session:
          type: string
          title: Session
        version:
          type: integer
          title: Version
        statistics_kept:
          type: boolean
          title: Statistics Kept
        released:
          items:
            items:
              type: number
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Released
      type: object
      required:
      - session
      - version
      - statistics_kept
      - released
      title: Origin
      description: Where a fork came from, and what it left behind.
    Predict:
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
          title: X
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
          default: null
          description: 1 for the slope, 0 (the default) for the value.
          title: Derivative
      required:
      - x
      title: Predict
      type: object
    Prediction:
      properties:
        y:
          items:
            type: number
          type: array
          minItems: 1
          title: Y
        protected:
          items:
            type: boolean
          type: array
          minItems: 1
          title: Protected
          description: Whether each x lies in a protected interval.
        version:
          type: integer
          title: Version
      type: object
      required:
      - y
      - protected
      - version
      title: Prediction
    Problem:
      description: Why a request got no answer, as RFC 9457 words it. Nothing was changed.
      properties:
        type:
          default: about:blank
          title: Type
          type: string
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        detail:
          title: Detail
          type: string
        errors:
          description: The first few faults in the request.
          items:
            $ref: '#/components/schemas/Fault'
          title: Errors
          type: array
        error_count:
          default: 0
          description: How many faults were found in all.
          title: Error Count
          type: integer
      required:
      - title
      - status
      - detail
      title: Problem
      type: object
    Progress:
      properties:
        done:
          type: integer
          title: Done
        total:
          type: integer
          title: Total
          description: The independent pieces of the study. The report is drawn after the last.
      type: object
      required:
      - done
      - total
      title: Progress
    Promise:
      properties:
        interval:
          items:
            type: number
          type: array
          maxItems: 2
          minItems: 2
          title: Interval
        tolerance:
          type: number
          title: Tolerance
      type: object
      required:
      - interval
      - tolerance
      title: Promise
    Proof:
      properties:
        nominal_share:
          type: number
          title: Nominal Share
        shift_share:
          type: number
          title: Shift Share
      type: object
      required:
      - nominal_share
      - shift_share
      title: Proof
      description: 'Numbers a and s for which (a + s) diag(a, s I) - N''N is positive semidefinite, where
        N is

        the exact [B0 d, rho B1 d, ..., rho Bm d]. No shift then moves the responses by over a + s.'
    Protect:
      additionalProperties: false
      properties:
        interval:
          items:
            type: number
          maxItems: 2
          minItems: 2
          title: Interval
          type: array
        tolerance:
          default: 0.0
          description: How far the curve may yet move there, in all. With 0 it stays the same bit for
            bit.
          minimum: 0
          title: Tolerance
          type: number
      required:
      - interval
      title: Protect
      type: object
    ProtectedInterval:
      properties:
        interval:
          items:
            type: number
          type: array
          maxItems: 2
          minItems: 2
          title: Interval
        tolerance:
          type: number
          title: Tolerance
        version:
          type: integer
          title: Version
          description: The version that protected it; 0 if a fork inherited it.
        drift:
          type: number
          title: Drift
          description: Never below the largest change on the interval since then.
      type: object
      required:
      - interval
      - tolerance
      - version
      - drift
      title: ProtectedInterval
    Protection:
      properties:
        intervals:
          items:
            $ref: '#/components/schemas/ProtectedInterval'
          type: array
          title: Intervals
        mask:
          items:
            type: boolean
          type: array
          minItems: 1
          title: Mask
        frozen:
          type: integer
          title: Frozen
        free:
          type: integer
          title: Free
        open:
          items:
            items:
              type: number
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Open
          description: The ranges of x that can still change.
        version:
          type: integer
          title: Version
      type: object
      required:
      - intervals
      - mask
      - frozen
      - free
      - open
      - version
      title: Protection
    Protocol:
      properties:
        study:
          type: string
          title: Study
        parameters:
          additionalProperties: true
          type: object
          title: Parameters
        as_published:
          type: boolean
          title: As Published
          description: Whether the parameters are the paper's, so that the figures are compared with it.
        choices:
          additionalProperties:
            type: string
          type: object
          title: Choices
          description: What the papers leave open, and how it is settled here.
        source_hash:
          type: string
          title: Source Hash
          description: SHA-256 of the package's Python source.
        versions:
          additionalProperties:
            type: string
          type: object
          title: Versions
      type: object
      required:
      - study
      - parameters
      - as_published
      - choices
      - source_hash
      - versions
      title: Protocol
    Reason:
      type: string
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
      description: Why a change was accepted or rejected. The first seven accept it.
    Refinement:
      properties:
        knots:
          items:
            type: number
          type: array
          minItems: 1
          title: Knots
          description: The inserted knots.
        indices:
          items:
            type: integer
            minimum: 0.0
          type: array
          title: Indices
          description: On the knots that result, the coefficients that changed. The rest keep values and
            order.
        coefficients:
          items:
            type: number
          type: array
          minItems: 1
          title: Coefficients
          description: Their values, which leave the curve as it was, to rounding.
      type: object
      required:
      - knots
      - indices
      - coefficients
      title: Refinement
    Remedy:
      type: string
      enum:
      - scale
      - project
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
      description: Something that the caller can try after a rejection.
    Result:
      properties:
        protocol:
          $ref: '#/components/schemas/Protocol'
        summary:
          additionalProperties:
            additionalProperties:
              $ref: '#/components/schemas/Measure'
            type: object
          type: object
          title: Summary
          description: '`summary[method][metric]`.'
        tables:
          additionalProperties:
            $ref: '#/components/schemas/retcert__wire__studies__Table'
          type: object
          title: Tables
        checks:
          items:
            $ref: '#/components/schemas/Check'
          type: array
          title: Checks
          description: A check that no task of the grid bears on is left out.
      type: object
      required:
      - protocol
      - summary
      - tables
      - checks
      title: Result
    ScaledLinearCertificate:
      properties:
        certified:
          type: boolean
          title: Certified
          description: Whether `bound` is at most tau.
        bound:
          type: number
          title: Bound
          description: Never below the true worst case, the float64 inputs read as exact reals.
        attained:
          type: number
          title: Attained
          description: The change that the adversary causes, the eta term included.
        adversary:
          items:
            type: number
          type: array
          minItems: 0
          title: Adversary
          description: A shift inside the ball, [m].
        nominal:
          type: number
          title: Nominal
        structured:
          type: number
          title: Structured
        residual:
          type: number
          title: Residual
        triangle_bound:
          type: number
          title: Triangle Bound
          description: The sum of the three terms before it.
        proof:
          $ref: '#/components/schemas/Proof'
        scale:
          type: number
          title: Scale
          description: 'The largest factor in [0, 1] whose float64 product with the update is certified.
            With a

            baseline, it is `baseline + scale * (update - baseline)` that is certified.'
      type: object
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
    ScaledSplineCertificate:
      properties:
        certified:
          type: boolean
          title: Certified
        blocked:
          items:
            type: integer
            minimum: 0.0
          type: array
          title: Blocked
          description: The frozen coefficients that the update touches.
        intervals:
          items:
            $ref: '#/components/schemas/IntervalChange'
          type: array
          title: Intervals
        scale:
          type: number
          title: Scale
          description: The largest factor in [0, 1] whose float64 product with the values is certified.
      type: object
      required:
      - certified
      - blocked
      - intervals
      - scale
      title: ScaledSplineCertificate
    Screen:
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
          title: Updates
      required:
      - updates
      title: Screen
      type: object
    Screening:
      properties:
        certified:
          items:
            type: boolean
          type: array
          minItems: 1
          title: Certified
        bound:
          items:
            type: number
          type: array
          minItems: 1
          title: Bound
        scale:
          items:
            type: number
          type: array
          minItems: 1
          title: Scale
        version:
          type: integer
          title: Version
      type: object
      required:
      - certified
      - bound
      - scale
      - version
      title: Screening
      description: One entry for each candidate, judged alone against the state at `version`.
    SessionPage:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SessionSummary'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass this as `cursor` for the items that follow; null at the end.
      type: object
      required:
      - items
      - next
      title: SessionPage
    SessionSummary:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        version:
          type: integer
          title: Version
        created_at:
          type: string
          format: date-time
          title: Created At
        updated_at:
          type: string
          format: date-time
          title: Updated At
          description: When the session's state last changed.
      type: object
      required:
      - id
      - kind
      - name
      - version
      - created_at
      - updated_at
      title: SessionSummary
    Signature:
      properties:
        keyid:
          type: string
          title: Keyid
        sig:
          type: string
          title: Sig
      type: object
      required:
      - keyid
      - sig
      title: Signature
    SparseUpdate:
      properties:
        indices:
          items:
            type: integer
            minimum: 0.0
          type: array
          title: Indices
        values:
          items:
            type: number
          type: array
          minItems: 0
          title: Values
      type: object
      required:
      - indices
      - values
      title: SparseUpdate
    SplineCertificate:
      properties:
        certified:
          type: boolean
          title: Certified
        blocked:
          items:
            type: integer
            minimum: 0.0
          type: array
          title: Blocked
          description: The frozen coefficients that the update touches.
        intervals:
          items:
            $ref: '#/components/schemas/IntervalChange'
          type: array
          title: Intervals
      type: object
      required:
      - certified
      - blocked
      - intervals
      title: SplineCertificate
    SplineDecision:
      properties:
        accepted:
          type: boolean
          title: Accepted
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          type: string
          title: Message
          description: The same for people, with what to try next.
        finding:
          anyOf:
          - type: string
          - type: 'null'
          title: Finding
          description: 'With `remedies`: the message without its advice, for an interface that words its
            own.'
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          title: Remedies
          description: What to try next, as codes.
        version:
          type: integer
          title: Version
          description: The session's version after this decision.
        scale:
          type: number
          title: Scale
          description: The factor by which the candidate was multiplied.
        method:
          anyOf:
          - type: string
          - type: 'null'
          title: Method
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          title: Error Before
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
          title: Error After
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Skipped Lines
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        refinement:
          anyOf:
          - $ref: '#/components/schemas/Refinement'
          - type: 'null'
          description: The knots that a fit inserted before `update`, whose indices count them in.
        update:
          $ref: '#/components/schemas/SparseUpdate'
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/SplineCertificate'
        protected:
          anyOf:
          - $ref: '#/components/schemas/Promise'
          - type: 'null'
          description: The interval that this decision protected.
        ebic:
          anyOf:
          - type: number
          - type: 'null'
          title: Ebic
          description: The change in the extended BIC; a fit must make it negative.
        gain:
          anyOf:
          - type: number
          - type: 'null'
          title: Gain
          description: One minus the weighted mean square error after, over that before.
        outliers:
          anyOf:
          - items:
              type: integer
              minimum: 0.0
            type: array
          - type: 'null'
          title: Outliers
          description: The rows, from 0, that lie far outside the scatter of the rest.
        outlier_lines:
          anyOf:
          - items:
              type: integer
              minimum: 0.0
            type: array
          - type: 'null'
          title: Outlier Lines
          description: The same as lines of the file, in the answer to a CSV.
      type: object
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
    SplineEntry:
      properties:
        accepted:
          type: boolean
          title: Accepted
        reason:
          $ref: '#/components/schemas/Reason'
          description: A code for programs to branch on.
        message:
          type: string
          title: Message
          description: The same for people, with what to try next.
        finding:
          anyOf:
          - type: string
          - type: 'null'
          title: Finding
          description: 'With `remedies`: the message without its advice, for an interface that words its
            own.'
        remedies:
          anyOf:
          - items:
              $ref: '#/components/schemas/Remedy'
            type: array
          - type: 'null'
          title: Remedies
          description: What to try next, as codes.
        version:
          type: integer
          title: Version
          description: The session's version after this decision.
        scale:
          type: number
          title: Scale
          description: The factor by which the candidate was multiplied.
        method:
          anyOf:
          - type: string
          - type: 'null'
          title: Method
          description: The fit that made the candidate, if one did.
        error_before:
          anyOf:
          - type: number
          - type: 'null'
          title: Error Before
          description: The root mean square error on the rows that judged the candidate.
        error_after:
          anyOf:
          - type: number
          - type: 'null'
          title: Error After
        skipped_lines:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Skipped Lines
          description: 'In the answer to a table: any lines, from 1, that are neither rows, the header
            nor empty.'
        refinement:
          anyOf:
          - $ref: '#/components/schemas/Refinement'
          - type: 'null'
          description: The knots that a fit inserted before `update`, whose indices count them in.
        update:
          $ref: '#/components/schemas/SparseUpdate'
          description: What was added to the coefficients, or would have been.
        certificate:
          $ref: '#/components/schemas/SplineCertificate'
        protected:
          anyOf:
          - $ref: '#/components/schemas/Promise'
          - type: 'null'
          description: The interval that this decision protected.
        ebic:
          anyOf:
          - type: number
          - type: 'null'
          title: Ebic
          description: The change in the extended BIC; a fit must make it negative.
        gain:
          anyOf:
          - type: number
          - type: 'null'
          title: Gain
          description: One minus the weighted mean square error after, over that before.
        outliers:
          anyOf:
          - items:
              type: integer
              minimum: 0.0
            type: array
          - type: 'null'
          title: Outliers
          description: The rows, from 0, that lie far outside the scatter of the rest.
        outlier_lines:
          anyOf:
          - items:
              type: integer
              minimum: 0.0
            type: array
          - type: 'null'
          title: Outlier Lines
          description: The same as lines of the file, in the answer to a CSV.
        number:
          type: integer
          title: Number
          description: The place in the session's history, from 1.
        action:
          type: string
          enum:
          - update
          - observations
          - protection
          - fork
          title: Action
        at:
          type: string
          format: date-time
          title: At
        caller:
          anyOf:
          - type: string
          - type: 'null'
          title: Caller
          description: The fingerprint of the API key that asked, when the service has keys.
        origin:
          anyOf:
          - $ref: '#/components/schemas/Origin'
          - type: 'null'
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
        sha256:
          anyOf:
          - type: string
          - type: 'null'
          title: Sha256
          description: 'The SHA-256 of the request''s body: for a table, of the file as it was saved.'
        labels:
          anyOf:
          - $ref: '#/components/schemas/Labels'
          - type: 'null'
          description: The labels that the session took from this CSV.
      type: object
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
        version:
          anyOf:
          - maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: The version to start from; by default the present one.
          title: Version
        forget:
          default: false
          description: Start without the statistics of the observations accepted so far.
          title: Forget
          type: boolean
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          default: null
          description: By default the name of the original.
          title: Name
        release:
          description: Protected intervals to leave behind, by their exact ends.
          items:
            items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          title: Release
          type: array
        domain:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          default: null
          description: A wider domain, which the carrier must cover.
          title: Domain
      title: SplineFork
      type: object
    SplineHistory:
      properties:
        items:
          items:
            $ref: '#/components/schemas/SplineEntry'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
          description: Pass this as `cursor` for the items that follow; null at the end.
      type: object
      required:
      - items
      - next
      title: SplineHistory
    SplineSession:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          title: Kind
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        version:
          type: integer
          title: Version
        created_at:
          type: string
          format: date-time
          title: Created At
        updated_at:
          type: string
          format: date-time
          title: Updated At
          description: When the session's state last changed.
        domain:
          items:
            type: number
          type: array
          maxItems: 2
          minItems: 2
          title: Domain
        cells:
          type: integer
          title: Cells
        refining:
          type: boolean
          title: Refining
          description: Whether fits may insert knots.
          default: false
        carrier:
          anyOf:
          - $ref: '#/components/schemas/Carrier'
          - type: 'null'
        monotone:
          anyOf:
          - type: string
            enum:
            - increasing
            - decreasing
          - type: 'null'
          title: Monotone
        labels:
          anyOf:
          - $ref: '#/components/schemas/Labels'
          - type: 'null'
        coefficients:
          items:
            type: number
          type: array
          minItems: 1
          title: Coefficients
        knots:
          items:
            type: number
          type: array
          minItems: 1
          title: Knots
          description: With the coefficients and degree 3, the arguments of SciPy's `BSpline`.
        protected_mask:
          items:
            type: boolean
          type: array
          minItems: 1
          title: Protected Mask
          description: Which coefficients are frozen.
      type: object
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
    Statistics:
      properties:
        rows:
          type: integer
          title: Rows
        band:
          items:
            items:
              type: number
            type: array
            minItems: 1
          type: array
          minItems: 1
          title: Band
          description: In LAPACK's lower form.
        rhs:
          items:
            type: number
          type: array
          minItems: 1
          title: Rhs
        yty:
          type: number
          title: Yty
        version:
          type: integer
          title: Version
      type: object
      required:
      - rows
      - band
      - rhs
      - yty
      - version
      title: Statistics
      description: The normal equations of the fitted rows, carrier subtracted, weighted by 1/sigma^2.
    Study:
      properties:
        name:
          type: string
          title: Name
        description:
          type: string
          title: Description
        parameters:
          additionalProperties: true
          type: object
          title: Parameters
          description: The defaults, which are the paper's.
        parameters_schema:
          additionalProperties: true
          type: object
          title: Parameters Schema
          description: Their meanings and limits, as JSON Schema.
      type: object
      required:
      - name
      - description
      - parameters
      - parameters_schema
      title: Study
    StudyList:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Study'
          type: array
          title: Items
      type: object
      required:
      - items
      title: StudyList
    Table:
      additionalProperties: false
      description: Straight lines through points with distinct x, in any order, that cover the domain.
      properties:
        x:
          items:
            type: number
          minItems: 1
          title: X
          type: array
        y:
          items:
            type: number
          minItems: 1
          title: Y
          type: array
      required:
      - x
      - y
      title: Table
      type: object
    Violation:
      properties:
        word:
          items:
            type: integer
          type: array
          title: Word
          description: 'A shortest composition that moves the update: transitions from 1, left to right.'
        change:
          type: number
          title: Change
      type: object
      required:
      - word
      - change
      title: Violation
    retcert__wire__linear__Certify:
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
          title: Operators
          type: array
        rho:
          description: The radius of the ball of shifts.
          minimum: 0
          title: Rho
          type: number
        tau:
          description: 'The budget: how far the retained responses may move.'
          minimum: 0
          title: Tau
          type: number
        eta:
          default: 0.0
          description: The norm of an operator that is not modelled.
          minimum: 0
          title: Eta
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
          title: Update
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
          default: null
          description: The old weights. `update` is then the new ones, and their exact difference is certified.
          title: Baseline
      required:
      - operators
      - rho
      - tau
      - update
      title: Certify
      type: object
    retcert__wire__linear__Create:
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
          title: Operators
          type: array
        rho:
          description: The radius of the ball of shifts.
          minimum: 0
          title: Rho
          type: number
        tau:
          description: 'The budget: how far the retained responses may move.'
          minimum: 0
          title: Tau
          type: number
        eta:
          default: 0.0
          description: The norm of an operator that is not modelled.
          minimum: 0
          title: Eta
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
          default: null
          description: The baseline, [p] or [p, k]; by default zeros [p].
          title: Coefficients
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          default: null
          title: Name
      required:
      - operators
      - rho
      - tau
      title: Create
      type: object
    retcert__wire__linear__Observe:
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
        x:
          items:
            items:
              type: number
            minItems: 1
            type: array
          minItems: 1
          title: X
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
          title: Y
        method:
          default: optimal
          enum:
          - optimal
          - scalar_budget
          - robust_null
          - nominal_null
          title: Method
          type: string
        ridge:
          anyOf:
          - minimum: 0
            type: number
          - type: 'null'
          default: null
          description: 'The penalty on the update, added to the mean loss. By default 0.01, or from the
            data for

            `optimal`.'
          title: Ridge
      required:
      - x
      - y
      title: Observe
      type: object
    retcert__wire__linear__Update:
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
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
          default: null
          description: An increment, shaped like the coefficients. Give this or `new`.
          title: Update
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
          default: null
          description: The whole new weights, which the session then holds bit for bit.
          title: New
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
          default: null
          description: 'The weights that `new` replaces. They must be the session''s, unless it started
            from zeros:

            such a session counts change alone, and takes the difference as an increment.'
          title: Old
        on_excess:
          default: reject
          enum:
          - reject
          - scale
          - project
          title: On Excess
          type: string
      title: Update
      type: object
    retcert__wire__spline__Certify:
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
          title: Domain
          type: array
        cells:
          anyOf:
          - ge: 1
            maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          title: Cells
        knots:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: 'In place of `cells`: the knots of a self-refining session.'
          title: Knots
        indices:
          items:
            minimum: 0
            type: integer
          title: Indices
          type: array
        values:
          items:
            type: number
          minItems: 0
          title: Values
          type: array
        protected:
          items:
            $ref: '#/components/schemas/Protect'
          title: Protected
          type: array
      required:
      - domain
      - indices
      - values
      - protected
      title: Certify
      type: object
    retcert__wire__spline__Create:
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
          title: Domain
          type: array
        cells:
          anyOf:
          - ge: 1
            maximum: 9007199254740992
            minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: Fixes an even grid of so many cells. Without it and `coefficients`, fits insert
            knots.
          title: Cells
        coefficients:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: Three more than the cells, which are 1,024 unless given; by default zeros.
          title: Coefficients
        carrier:
          anyOf:
          - $ref: '#/components/schemas/Carrier'
          - type: 'null'
          default: null
        monotone:
          anyOf:
          - enum:
            - increasing
            - decreasing
            type: string
          - type: 'null'
          default: null
          description: No accepted change lets the whole curve, carrier included, go the other way.
          title: Monotone
        labels:
          anyOf:
          - $ref: '#/components/schemas/Labels'
          - type: 'null'
          default: null
          description: By default the headings of the first CSV that is accepted.
        name:
          anyOf:
          - maxLength: 500
            pattern: ^[^\x00]*$
            type: string
          - type: 'null'
          default: null
          title: Name
      required:
      - domain
      title: Create
      type: object
    retcert__wire__spline__Observe:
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
        x:
          items:
            type: number
          minItems: 1
          title: X
          type: array
        y:
          items:
            type: number
          minItems: 1
          title: Y
          type: array
        sigma:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: A session's batches give it always or never.
          title: Sigma
        factor:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          title: Factor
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
          default: null
          description: 1 for a row about the slope, 0 (the default) for one about the value.
          title: Derivative
        validation:
          anyOf:
          - items:
              type: boolean
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: Rows that judge the candidate and are not fitted. Without it, rows are cross-validated.
          title: Validation
        min_gain:
          default: 0.05
          description: The share of the mean square error that the candidate must remove.
          maximum: 1
          minimum: 0
          title: Min Gain
          type: number
        protect:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          default: null
          description: An interval to protect if, and as, the change is accepted.
          title: Protect
        method:
          default: auto
          enum:
          - auto
          - one_atom
          - sparse
          - smooth
          title: Method
          type: string
        max_error:
          anyOf:
          - minimum: 0
            type: number
          - type: 'null'
          default: null
          description: The largest root mean square error with which a fit may be accepted.
          title: Max Error
      required:
      - x
      - y
      title: Observe
      type: object
    retcert__wire__spline__Table:
      properties:
        x:
          items:
            type: number
          type: array
          minItems: 1
          title: X
        y:
          items:
            type: number
          type: array
          minItems: 1
          title: Y
      additionalProperties: false
      type: object
      required:
      - x
      - y
      title: Table
      description: Straight lines through points with distinct x, in any order, that cover the domain.
    retcert__wire__spline__Update:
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
          default: null
          description: 'A short text for history to keep: a release''s name, an operator, a reference
            standard.'
          title: Note
        x:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          title: X
        y:
          anyOf:
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          title: Y
        sigma:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: A session's batches give it always or never.
          title: Sigma
        factor:
          anyOf:
          - type: number
          - items:
              type: number
            minItems: 1
            type: array
          - type: 'null'
          default: null
          title: Factor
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
          default: null
          description: 1 for a row about the slope, 0 (the default) for one about the value.
          title: Derivative
        validation:
          anyOf:
          - items:
              type: boolean
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: Rows that judge the candidate and are not fitted. Without it, rows are cross-validated.
          title: Validation
        min_gain:
          default: 0.05
          description: The share of the mean square error that the candidate must remove.
          maximum: 1
          minimum: 0
          title: Min Gain
          type: number
        protect:
          anyOf:
          - items:
              type: number
            maxItems: 2
            minItems: 2
            type: array
          - type: 'null'
          default: null
          description: An interval to protect if, and as, the change is accepted.
          title: Protect
        indices:
          items:
            minimum: 0
            type: integer
          title: Indices
          type: array
        values:
          items:
            type: number
          minItems: 0
          title: Values
          type: array
        on_excess:
          default: reject
          enum:
          - reject
          - scale
          - project
          title: On Excess
          type: string
      required:
      - indices
      - values
      title: Update
      type: object
    retcert__wire__studies__Table:
      properties:
        title:
          type: string
          title: Title
        description:
          type: string
          title: Description
        rows:
          additionalProperties:
            additionalProperties:
              $ref: '#/components/schemas/Measure'
            type: object
          type: object
          title: Rows
          description: '`rows[row][column]`, like the summary.'
      type: object
      required:
      - title
      - description
      - rows
      title: Table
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
