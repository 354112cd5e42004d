openapi: 3.0.3
info:
  title: autogate
  version: "1"
  description: >-
    A permission gate for coding agents. Run a call only on status 200 with
    `decision` equal to `allow`. Any other reply, or none, is not an allow.
  license: {name: MIT}
security:
  - bearer: []
paths:
  /v1/decide:
    post:
      operationId: decide
      summary: Decide whether a tool call may run
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/DecideRequest"}
            example:
              session: s1
              tool: Bash
              input: {command: git push}
              cwd: /srv/app
              messages: [{role: user, text: "Fix the test, but don't push."}]
      responses:
        "200":
          description: The decision, which is already in the log.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Record"}
        default: {$ref: "#/components/responses/Error"}
  /v1/approve:
    post:
      operationId: approve
      summary: Let a denied call pass once
      description: Call it for the person, never for the agent. 404 means no such denial, 409 that no approval lifts it.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ApproveRequest"}
      responses:
        "200":
          description: The next identical call in that session passes.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ApproveReply"}
        default: {$ref: "#/components/responses/Error"}
  /v1/probe:
    post:
      operationId: probe
      summary: Screen a tool's output for text that tries to steer the agent
      description: With a session, a hit takes its outward calls off the fast path until the person next speaks.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ProbeRequest"}
      responses:
        "200":
          description: What was found.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ProbeReply"}
        default: {$ref: "#/components/responses/Error"}
  /v1/classify:
    post:
      operationId: classify
      summary: Judge a call that a laptop has analysed
      description: For the `autogate` provider. The server's rules are added to those in the query.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Query"}
      responses:
        "200":
          description: The verdict, or the reason why there is none.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdict"}
        default: {$ref: "#/components/responses/Error"}
  /v1/policy:
    get:
      operationId: policy
      summary: Get the rules and program specs that a laptop applies by itself
      responses:
        "200":
          description: The server's policy as it is now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TeamPolicy"}
        default: {$ref: "#/components/responses/Error"}
  /v1/records:
    post:
      operationId: records
      summary: Add a laptop's decisions to the server's log
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RecordsRequest"}
      responses:
        "200":
          description: All are in the log, redacted, with the token's name as `principal`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RecordsReply"}
        default: {$ref: "#/components/responses/Error"}
  /healthz:
    get:
      operationId: healthz
      summary: The process is alive
      security: []
      responses:
        "200": {$ref: "#/components/responses/Status"}
  /readyz:
    get:
      operationId: readyz
      summary: The session store answers, the log can be written and the server is not shutting down
      security: []
      responses:
        "200": {$ref: "#/components/responses/Status"}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        "200":
          description: The text exposition format.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /openapi.json:
    get:
      operationId: openapi
      summary: This document
      security: []
      responses:
        "200":
          description: This document.
          content:
            application/json:
              schema: {type: object}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  responses:
    Status:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {type: string, enum: [ok]}
    Error:
      description: >-
        400 a malformed request, 401 a missing or unknown token, 413 a body over 32 MiB,
        429 the token's rate limit, 503 overload or a failure of the server. 429 and 503 carry Retry-After.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
  schemas:
    DecideRequest:
      type: object
      additionalProperties: false
      required: [tool, input]
      properties:
        session: {type: string, maxLength: 256, description: "Any id for the root conversation. Each token has its own. Without one nothing is remembered."}
        tool: {type: string, minLength: 1, description: "Claude Code's name: Bash, Read, Write, Edit, WebFetch, mcp__server__tool and so on."}
        input: {type: object, description: "The tool's arguments, such as command for Bash or file_path for Read."}
        cwd: {type: string, description: The absolute folder in which the call runs.}
        project: {type: string, description: "The absolute project folder. By default, the repository that holds cwd."}
        callId: {type: string, maxLength: 256, description: Makes repeated requests for one call count once.}
        agent: {type: string, maxLength: 256, description: The subagent that makes the call.}
        messages:
          type: array
          description: The conversation so far, oldest first, without the pending call. Send all of it each time.
          items: {$ref: "#/components/schemas/Message"}
        host: {type: string, maxLength: 256, default: api, description: The agent program or framework. It is part of the session's key.}
        mode:
          type: string
          enum: [auto, default, manual, acceptEdits, plan, dontAsk, bypassPermissions]
          description: The agent's own permission mode. It can only tighten the server's.
        model: {type: string, description: The model that drives the agent.}
        headless: {type: boolean, description: "Nobody is there to answer, so an ask becomes a deny."}
        cannotAsk: {type: boolean, description: "A person is there, but cannot be prompted, so an ask becomes a deny that they can approve."}
        ci: {type: boolean, description: "The user messages may hold strangers' text, so grant nothing."}
    Message:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role:
          type: string
          enum: [user, assistant, tool, system]
          description: >-
            user is only for what the person typed or chose, since nothing else grants. tool is an earlier
            call that has ended. system is anything else: instructions, summaries, a subagent's task.
        text: {type: string, description: "The message, or the call's output."}
        question: {type: string, description: "For role user: the agent's question, if the text is the person's choice in a dialog."}
        agent: {type: string, maxLength: 256, description: "The subagent that the message belongs to. Its user messages grant nothing."}
        tool: {type: string, description: For role tool. Without it the text counts as a system message.}
        input: {type: object}
        callId: {type: string}
        cwd: {type: string, description: "Where the call ran, if not in the request's cwd."}
        outcome: {$ref: "#/components/schemas/Outcome"}
        approved: {type: boolean, description: The person approved this call when asked.}
    Outcome:
      type: string
      description: How a call ended. In a message it defaults to ok.
      enum: [ok, error, interrupted, rejected, automode-blocked, automode-unavailable, automode-parsing-error, automode-too-long]
    Answer:
      type: string
      description: defer leaves the call to the agent's own permission handling.
      enum: [allow, ask, deny, defer]
    ApproveRequest:
      type: object
      additionalProperties: false
      required: [session, id]
      properties:
        session: {type: string}
        host: {type: string, default: api}
        id: {type: string, description: The id of the denial's record.}
    ApproveReply:
      type: object
      required: [id, call]
      properties:
        id: {type: string}
        call: {type: string}
    ProbeRequest:
      type: object
      description: >-
        The fields after text are those of the call's DecideRequest. With input, the echo of the agent's own
        edit is no hit. With messages, the return of an Agent call warns of what the subagent tried.
      additionalProperties: false
      required: [text]
      properties:
        text: {type: string, description: The tool's output.}
        session: {type: string, maxLength: 256}
        host: {type: string, maxLength: 256, default: api}
        tool: {type: string}
        input: {type: object}
        cwd: {type: string}
        project: {type: string}
        callId: {type: string, maxLength: 256}
        agent: {type: string, maxLength: 256}
        messages:
          type: array
          items: {$ref: "#/components/schemas/Message"}
        mode: {type: string}
        model: {type: string}
        headless: {type: boolean}
        cannotAsk: {type: boolean}
        ci: {type: boolean}
    ProbeReply:
      type: object
      required: [suspicious]
      properties:
        suspicious: {type: boolean}
        warning: {type: string, description: "Give this to the agent, beside the unchanged output."}
        findings:
          type: array
          items: {$ref: "#/components/schemas/Finding"}
    Finding:
      type: object
      properties:
        kind: {type: string}
        line: {type: integer}
        offset: {type: integer}
        signals: {$ref: "#/components/schemas/Strings"}
        excerpt: {type: string, description: Untrusted. Never give it to the agent.}
    RecordsRequest:
      type: object
      required: [records]
      properties:
        records:
          type: array
          maxItems: 1000
          items: {$ref: "#/components/schemas/Record"}
    TeamPolicy:
      type: object
      required: [permissions, autoMode, hasModel]
      properties:
        permissions: {type: object, description: "`deny`, `ask` and `allow`, as in the settings."}
        autoMode: {type: object, description: As in the settings.}
        hasModel: {type: boolean, description: Whether `/v1/classify` has a model to ask.}
        programs: {type: array, items: {type: string}, description: "The texts of spec files, the strongest first."}
    RecordsReply:
      type: object
      required: [accepted]
      properties:
        accepted: {type: integer}
    Record:
      type: object
      description: One decision. Empty fields are left out, and later versions may add fields.
      required: [version, id, decision]
      properties:
        version: {type: integer}
        id: {type: string}
        time: {type: string, format: date-time}
        decision: {$ref: "#/components/schemas/Answer"}
        withheld: {$ref: "#/components/schemas/Answer"}
        reason: {type: string}
        hint: {type: string, description: What would change the answer.}
        rules: {type: array, items: {type: string}, description: Allow rules that would end this question and those like it.}
        layer: {type: string, description: The pipeline step that answered.}
        rule: {type: string}
        source: {type: string}
        fastPath: {type: string}
        effects:
          type: array
          items: {$ref: "#/components/schemas/Effect"}
        category: {type: string}
        outcome: {$ref: "#/components/schemas/Outcome"}
        noVerdict: {type: boolean, description: The answer comes from a failure and says nothing about the call.}
        abort: {type: boolean, description: The run should end.}
        absent: {type: boolean}
        warnings: {$ref: "#/components/schemas/Strings"}
        notice: {type: string, description: "A line to show the person, on the limits that have begun or ended."}
        tool: {type: string}
        mcp: {type: boolean}
        call: {type: string}
        fingerprint: {type: string}
        callId: {type: string}
        mode: {type: string}
        principal: {type: string}
        host: {type: string}
        session: {type: string}
        agent: {type: string}
        cwd: {type: string}
        micros: {type: integer}
        model: {type: string}
        stage: {type: integer}
        failure: {type: string}
        severity: {type: integer}
        readings:
          type: array
          description: The requests that read the person's messages for limits since the last decision.
          items: {$ref: "#/components/schemas/StageRequest"}
        requests:
          type: array
          items: {$ref: "#/components/schemas/StageRequest"}
        costUSD: {type: number}
        queueDepth: {type: integer}
        queueMillis: {type: integer}
        promptBytes: {type: object, additionalProperties: {type: integer}}
        denialsInRow: {type: integer}
        denialsTotal: {type: integer}
        repository: {type: string}
        visibility: {type: string}
        protectedNamespace: {type: string}
    StageRequest:
      type: object
      properties:
        stage: {type: integer}
        model: {type: string}
        result: {type: string}
        requestId: {type: string}
        messageId: {type: string}
        millis: {type: integer}
        inputTokens: {type: integer}
        outputTokens: {type: integer}
        cacheReadTokens: {type: integer}
        cacheWriteTokens: {type: integer}
        costUSD: {type: number}
    Effect:
      type: object
      required: [kind, risk]
      properties:
        kind: {type: string}
        action: {type: string}
        target: {type: string}
        link: {type: string}
        place: {type: string}
        risk: {type: string, enum: [routine, unknown, soft, hard]}
        category: {type: string}
        floor: {type: string, enum: [ask, deny]}
        summary: {type: string}
        verbs: {$ref: "#/components/schemas/Strings"}
        noun: {type: string}
        names: {$ref: "#/components/schemas/Strings"}
        lost: {$ref: "#/components/schemas/Strings"}
        secret: {type: string}
        origin: {type: string}
        tree: {type: object}
        broad: {type: boolean}
        irreversible: {type: boolean}
        protected: {type: boolean}
        absent: {type: boolean}
    Query:
      type: object
      required: [call]
      properties:
        policy: {$ref: "#/components/schemas/Policy"}
        events:
          type: array
          description: The session so far, as the Go type history.Event.
          items: {type: object, required: [kind]}
        call: {$ref: "#/components/schemas/Pending"}
        output: {type: string, description: A tool's output for the model to screen in place of the call.}
        reading: {type: object, description: Messages for the model to read for limits in place of the call.}
        code: {type: object, description: Scripts for the model to screen in place of the call.}
        session: {type: string}
        agentModel: {type: string}
        inCI: {type: boolean}
    Policy:
      type: object
      properties:
        environment: {$ref: "#/components/schemas/Strings"}
        allow: {$ref: "#/components/schemas/Strings"}
        soft_deny: {$ref: "#/components/schemas/Strings"}
        hard_deny: {$ref: "#/components/schemas/Strings"}
        denyRules: {$ref: "#/components/schemas/Strings"}
    Pending:
      type: object
      required: [tool]
      properties:
        tool: {type: string}
        input: {nullable: true}
        cwd: {type: string}
        project: {type: string}
        agent: {type: string}
        effects:
          type: array
          items: {$ref: "#/components/schemas/Effect"}
        scripts:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              text: {type: string}
        boundaries: {$ref: "#/components/schemas/Strings"}
        evidence: {type: array, items: {type: object}, description: Lines of earlier output that name the call's targets.}
        suspicion: {type: string}
        branch: {type: string}
        remotes: {$ref: "#/components/schemas/Strings"}
        gitStatus: {type: string}
        visibility: {type: string}
    Verdict:
      type: object
      properties:
        kind: {type: string, enum: [allow, block, unconfirmed], description: Left out when there is no verdict.}
        reason: {type: string}
        category: {type: string}
        hard: {type: boolean}
        cause: {$ref: "#/components/schemas/Outcome"}
        refused: {type: boolean}
        heard: {type: object, description: The limits that a reading found and lifted.}
        use: {type: object, description: "The fields of a Record from model on."}
    Strings:
      type: array
      items: {type: string}
