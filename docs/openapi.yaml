openapi: 3.0.3
info:
  title: Muster
  version: 0.1.0
  description: >
    Served on the private socket run/api.sock in Muster's data folder, and on a loopback port with --listen.
    A route asked with another method answers 405, and an unknown route 404, both with an Error.
    Replies may gain fields.
servers:
  - url: http://127.0.0.1:{port}
    variables: { port: { default: "7411" } }
security:
  - key: []
paths:
  /api/recover-preview:
    get:
      summary: The builders of a workspace that can be recovered
      parameters: [$ref: "#/components/parameters/workspace"]
      responses:
        "200":
          description: The eligible only
          content:
            application/json:
              schema:
                type: object
                required: [recoverable]
                properties:
                  recoverable: { type: array, items: { $ref: "#/components/schemas/Recoverable" } }
                  problems: { type: array, items: { $ref: "#/components/schemas/Problem" } }
        "400": { $ref: "#/components/responses/Refused" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
        "404": { $ref: "#/components/responses/Unknown" }
        "500": { $ref: "#/components/responses/NoState" }
  /api/recover:
    post:
      summary: Revive the builders named, and answer once all have been tried
      parameters: [$ref: "#/components/parameters/workspace"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ids]
              properties:
                ids: { type: array, items: { type: string }, description: An empty list revives nobody }
                continue: { type: boolean, description: Also tell those that were in mid-turn to carry on }
      responses:
        "200":
          description: One result for each id. An ineligible or unknown id fails alone.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results: { type: object, additionalProperties: { $ref: "#/components/schemas/Outcome" } }
        "400": { $ref: "#/components/responses/Refused" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
        "404": { $ref: "#/components/responses/Unknown" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/NoState" }
  /api/cleanup-builder:
    post:
      summary: Take a builder off the list and keep its work; it starts nothing
      parameters: [$ref: "#/components/parameters/workspace"]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [id], properties: { id: { type: string } } }
      responses:
        "200":
          description: Done
          content: { application/json: { schema: { $ref: "#/components/schemas/Outcome" } } }
        "400": { $ref: "#/components/responses/Refused" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
        "404": { $ref: "#/components/responses/Unknown" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "500": { $ref: "#/components/responses/NoState" }
  /api/ping:
    get:
      summary: Whether Muster answers. It reads nothing.
      responses:
        "200":
          description: It does
          content: { application/json: { schema: { $ref: "#/components/schemas/Outcome" } } }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
  /api/snapshot:
    get:
      summary: All that Muster knows now
      parameters: [$ref: "#/components/parameters/scope", $ref: "#/components/parameters/detail"]
      responses:
        "200":
          description: The snapshot
          content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } }
        "400": { $ref: "#/components/responses/Refused" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
        "500": { $ref: "#/components/responses/NoState" }
  /api/events:
    get:
      summary: The snapshot, then each change
      parameters:
        - $ref: "#/components/parameters/scope"
        - $ref: "#/components/parameters/detail"
        - { name: Last-Event-ID, in: header, description: The id of the last event received, schema: { type: string } }
      responses:
        "200":
          description: Server-sent events, each with an Event as its data. Pass over an unknown type.
          content: { text/event-stream: { schema: { type: string } } }
        "400": { $ref: "#/components/responses/Refused" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
  /api/actions/{name}:
    post:
      summary: Any action that a command, the menu or a window can ask for; api.md lists the requests
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
            enum: [spawn, add-architect, remove-architect, start, stop, send, attach, open-terminal, recover, revive-architects,
              cancel-recover, cleanup, list-trash, restore, purge, add-workspace, remove-workspace, set-autostart, decline-autostart,
              open-dev-terminal, discard-held, approve, request-changes, finish, cleanup-merged, cleanup-leftover, peek, diff,
              plan-finish, undo-finish, discard-run, continue, dismiss, log,
              mark-read, open, open-shell, review-commands, trust, setup, start-dev, stop-dev, get-settings, set-settings,
              handoff, check-incoming, pickup, review-pickup, takeback, list-people, open-issue,
              run, list-runs, show-run, run-patch, rerun, apply-run, rollback-run, cancel-run, clear-runs,
              list-environments, create-environment, bind-environment, unbind-environment,
              new-file, new-folder, rename-file, delete-file, restore-file, edit-file, reveal-file,
              add-machine, remove-machine, reconnect-machine, install-machine, ask-machines, find-workspace, relink, set-service, doctor]
        - name: Muster-Request
          in: header
          description: A name of the client's choosing, by which it can cancel the action
          schema: { type: string }
      requestBody:
        required: true
        content: { application/json: { schema: { type: object } } }
      responses:
        "200":
          description: The action's result
          content: { application/json: { schema: { type: object } } }
        "400": { $ref: "#/components/responses/Refused" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
        "404": { $ref: "#/components/responses/Unknown" }
        "413": { $ref: "#/components/responses/TooLarge" }
  /api/requests/{request}:
    delete:
      summary: Ask for an action to be cancelled. Its own reply says what became of it.
      parameters: [{ name: request, in: path, required: true, schema: { type: string } }]
      responses:
        "200":
          description: It was told
          content: { application/json: { schema: { $ref: "#/components/schemas/Outcome" } } }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/Foreign" }
        "404": { $ref: "#/components/responses/Unknown" }
components:
  securitySchemes:
    key: { type: http, scheme: bearer, description: What `muster api-key` prints. The private socket needs none. }
  parameters:
    workspace:
      name: workspace
      in: query
      required: true
      description: An absolute path. A trailing slash or a symlink names the same workspace.
      schema: { type: string }
    scope:
      name: workspace
      in: query
      description: Absolute paths of the workspaces to show. Without any, all are.
      schema: { type: array, items: { type: string } }
    detail:
      name: detail
      in: query
      description: Adds each builder's detail, and each plot's setup and leftovers
      schema: { type: boolean }
  responses:
    Refused:
      description: The request is malformed, or the action was refused or failed
      content: &error { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    NoKey: { description: The key is missing or wrong, content: *error }
    Foreign: { description: The Origin or the Host is foreign, content: *error }
    Unknown: { description: "No such workspace, builder or action", content: *error }
    TooLarge: { description: The body is over 1 MiB, content: *error }
    NoState: { description: "Muster's state cannot be read, as when a newer release wrote it", content: *error }
  schemas:
    Error:
      type: object
      required: [error]
      properties: { error: { type: string } }
    Outcome:
      type: object
      required: [ok]
      properties:
        ok: { type: boolean }
        error: { type: string }
        warnings: { type: array, items: { type: string } }
    Problem:
      type: object
      required: [source, message]
      properties: { source: { type: string }, message: { type: string }, dark: { type: boolean } }
    Recoverable:
      type: object
      required: [id, protocol, worktreePath, ageDays]
      properties:
        id: { type: string }
        issueId: { type: string }
        issueTitle: { type: string }
        protocol: { type: string, description: "Codev's, or none" }
        worktreePath: { type: string }
        ageDays: { type: number, minimum: 0 }
        workspace: { type: string }
        source: { $ref: "#/components/schemas/Source" }
        notice: { type: string, description: What to show the user before reviving it }
        lastError: { type: string }
    Source: { type: string, enum: [muster, codev, adopted] }
    Builder:
      type: object
      required: [id, machine, workspace, architect, source, agent, title, status, worktreePath, branch]
      properties:
        id: { type: string }
        machine: { type: string }
        workspace: { type: string }
        architect: { type: string }
        source: { $ref: "#/components/schemas/Source" }
        agent: { type: string }
        title: { type: string }
        status: { type: string, enum: [working, waiting, idle, stalled, stopped, unknown] }
        pid: { type: integer }
        worktreePath: { type: string }
        branch: { type: string }
        conversationId: { type: string }
        lastActivity: { type: string, format: date-time }
        phase: { type: string }
        gate: { type: string }
        heldMessages: { type: integer }
        problem: { type: string }
        unread: { type: boolean }
        attention:
          type: object
          required: [id, kind, text, since]
          properties:
            id: { type: string }
            kind: { type: string, enum: [permission, question, dialog, gate, error, interrupted, stalled, unread] }
            text: { type: string }
            since: { type: string, format: date-time }
        lastReply: { type: string }
        background: { type: boolean }
        ageFrom: { type: string, format: date-time }
        devServer: { type: boolean }
        outOfMemory: { type: boolean, description: It is stopped because the system ended it for lack of memory }
        handedOffTo: { type: string, description: The teammate who owns it }
        handoff: { type: object }
        dark: { type: string, description: Why its source cannot be read }
        lastKnown: { type: string, description: Its status before that }
        detail:
          type: object
          properties:
            standing:
              type: object
              properties:
                base: { type: string, description: Empty where the user has yet to say where the work lands }
                ahead: { type: integer, description: The builder's own commits }
                behind: { type: integer }
                merged: { type: boolean }
                baseBehind: { type: integer, description: The commits that the base lacks of its remote }
                foreign: { type: integer, description: The branch's commits that are neither the builder's nor the base's }
                left: { type: array, items: { type: string }, description: The builder's other branches that have work }
            spec: { type: string }
            plan: { type: string }
            activity:
              type: object
              description: 20 buckets of 30 s, each counting up to 6 samples with output. The last bucket holds the time latest.
              properties: { latest: { type: string, format: date-time }, buckets: { type: array, items: { type: integer } } }
    Plot:
      type: object
      required: [path]
      properties:
        machine: { type: string, description: Absent for this one }
        path: { type: string }
        dark: { type: string, description: Why its folder cannot be read }
        setup: { type: object }
        leftovers:
          type: array
          items:
            type: object
            properties: { path: { type: string }, branch: { type: string }, bytes: { type: integer }, holds: { type: string } }
    Machine:
      type: object
      required: [name, dark]
      properties:
        name: { type: string }
        dark: { type: boolean }
        reason: { type: string, description: Why it cannot be reached }
        connecting: { type: boolean, description: The first try has yet to end }
        since: { type: string, format: date-time, description: "When it went dark, or was connected to" }
        seenAt: { type: string, format: date-time, description: When a dark machine's rows were true }
        via: { type: string, description: Its SSH target or its command }
        notice: { type: string, description: What is amiss with a connection that works }
        host: { type: string }
        version: { type: string }
    Event:
      type: object
      required: [type, streamId, seq]
      properties:
        type: { type: string }
        streamId: { type: string }
        seq: { type: integer }
        more: { type: boolean, description: The next event is part of the same change }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        machine: { type: object, description: "The snapshot without its builders, architects and plots" }
        builder: { $ref: "#/components/schemas/Builder" }
        plot: { $ref: "#/components/schemas/Plot" }
        index: { type: integer }
        machineName: { type: string, description: "The machine of what was removed, unless it is this one" }
        workspace: { type: string }
        id: { type: string }
    Snapshot:
      type: object
      required: [workspaces, discovered, builders, architects, problems]
      properties:
        workspaces: { type: array, items: { type: string } }
        discovered: { type: array, items: { type: string }, description: Workspaces that only a source knows }
        builders: { type: array, items: { $ref: "#/components/schemas/Builder" } }
        architects: { type: array, items: { $ref: "#/components/schemas/Builder" } }
        problems: { type: array, items: { $ref: "#/components/schemas/Problem" } }
        plots: { type: array, items: { $ref: "#/components/schemas/Plot" } }
        machines: { type: array, items: { $ref: "#/components/schemas/Machine" }, description: The other machines }
