openapi: 3.0.3
info:
  description: Muster serves this on the private socket run/api.sock in its data folder, and on a loopback port with --listen. Replies may gain fields. `make docs` generates this file.
  title: Muster
  version: 0.1.0
servers:
  - url: http://127.0.0.1:{port}
    variables:
      port:
        default: "7411"
security:
  - key: []
paths:
  /api/actions/add-architect:
    post:
      description: Starts an architect, named by `id`, in the root of the workspace at `dir`.
      operationId: add-architect
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  type: string
                architect:
                  type: string
                base:
                  type: string
                branch:
                  type: string
                by:
                  $ref: '#/components/schemas/builder.Ref'
                command:
                  items:
                    type: string
                  nullable: true
                  type: array
                dir:
                  description: '`dir` is the folder that the builder is asked for in.'
                  type: string
                fromTerminal:
                  description: '`fromTerminal` gives the agent this process''s environment instead of the login shell''s.'
                  type: boolean
                id:
                  type: string
                issue:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                mode:
                  type: string
                model:
                  description: '`model` is the agent''s, and `mode` one of its permission modes. `preset` names saved choices for what the request leaves open.'
                  type: string
                noSetup:
                  description: '`noSetup` leaves out the workspace''s files to copy and its setup commands.'
                  type: boolean
                noWorktree:
                  type: boolean
                preset:
                  type: string
                prompt:
                  type: string
                settings:
                  additionalProperties:
                    type: string
                  description: '`settings` are variables to set and, unless secret, to store.'
                  nullable: true
                  type: object
                title:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/add-machine:
    post:
      description: Puts a machine on the list, by its SSH `target` or by a `command`, whether or not it answers.
      operationId: add-machine
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                command:
                  items:
                    type: string
                  nullable: true
                  type: array
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                target:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Machine'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/add-workspace:
    post:
      description: Puts a folder at the end of the list of workspaces.
      operationId: add-workspace
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/workspace.Folder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/answer:
    post:
      description: Answers what a builder asks, with a `choice` or a `text`. With `to`, it is refused unless that is still the id of the builder's attention. A text refuses a request for permission, and says what to do instead.
      operationId: answer
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                choice:
                  description: '`choice` is "allow", "deny" or a choice''s key.'
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                text:
                  type: string
                to:
                  description: '`to`, if set, is the id of the attention that the user was shown.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/answer.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/apply-run:
    post:
      description: Applies a run's patch to the user's folder.
      operationId: apply-run
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Run'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/approve:
    post:
      description: Approves the gate of Codev's that a builder waits at. With `gate`, it is refused if the builder has moved on.
      operationId: approve
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                gate:
                  description: '`gate`, if set, is the one that the user was shown. The builder may have moved on to another.'
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                text:
                  description: '`text` says what to change.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/gate.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/ask-machines:
    post:
      description: Returns the other machines' part of a snapshot, read now. With `name`, only that machine is asked.
      operationId: ask-machines
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                detail:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  description: '`name`, if set, is the one machine to ask.'
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Snapshot'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/attach:
    post:
      description: Returns the command that shows a builder, or with `dev` its dev server, in the caller's terminal.
      operationId: attach
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                dev:
                  description: '`dev` shows its dev server instead.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                tmux:
                  description: '`tmux` is the caller''s TMUX variable.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/source.Command'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/bind-environment:
    post:
      description: Binds a project to a research environment.
      operationId: bind-environment
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                force:
                  description: '`force` replaces a binding to another environment.'
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  description: '`path` is for an environment that is neither open nor registered.'
                  type: string
                project:
                  type: string
                slug:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/environment.Changed'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/cancel-recover:
    post:
      description: Calls off the revives that have not begun, and those that are held up.
      operationId: cancel-recover
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/cancel-run:
    post:
      description: Ends a run that is running.
      operationId: cancel-run
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Run'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/check-incoming:
    post:
      description: Asks the workspaces' remotes for handoffs to the user.
      operationId: check-incoming
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                also:
                  description: '`also` is a folder that is no workspace yet. It becomes one if something waits there.'
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspaces:
                  items:
                    type: string
                  nullable: true
                  type: array
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/handoff.Inbox'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/checkpoints:
    post:
      description: Returns a builder's checkpoints, each with its turn's words and changed files. It also serves one in the trash.
      operationId: checkpoints
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                all:
                  description: '`all` adds the turns that have none, such as one that is under way.'
                  type: boolean
                id:
                  type: string
                key:
                  description: '`key` chooses an entry of the trash. Without it, that is looked in only if no builder has the id.'
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/timeline.Turns'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/cleanup:
    post:
      description: Stops a builder and moves its worktree to the trash. With `dryRun`, it only says what the worktree holds.
      operationId: cleanup
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                dryRun:
                  description: '`dryRun` only says what the worktree holds, and what would happen.'
                  type: boolean
                id:
                  type: string
                keepWorktree:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/source.Cleanup'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/cleanup-leftover:
    post:
      description: Moves a worktree that no builder owns to the trash.
      operationId: cleanup-leftover
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                dryRun:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/source.Cleanup'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/cleanup-merged:
    post:
      description: Cleans up those of the builders named that are still merged and have nothing uncommitted.
      operationId: cleanup-merged
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                builders:
                  items:
                    $ref: '#/components/schemas/builder.Ref'
                  nullable: true
                  type: array
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/finish.Swept'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/clear-runs:
    post:
      description: Erases the ended runs of a workspace, or of all workspaces.
      operationId: clear-runs
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/runs.Cleared'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/comment:
    post:
      description: Keeps a comment on a line or a range of a builder's file, until it is resolved. The agent is told nothing yet.
      operationId: comment
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                endLine:
                  description: '`endLine` is the last of a range.'
                  type: integer
                file:
                  description: '`file` is relative to the top of the worktree.'
                  type: string
                id:
                  type: string
                line:
                  type: integer
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                quote:
                  description: '`quote` is the lines as the user has seen them, since the file may have changed meanwhile. `removed` lines need it.'
                  items:
                    type: string
                  nullable: true
                  type: array
                removed:
                  type: boolean
                text:
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/comment.Comment'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/comments:
    post:
      description: Returns a builder's comments that are not resolved, each where its lines now are.
      operationId: comments
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/comment.Listing'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/commit:
    post:
      description: Commits all of a builder's work, with the repository's hooks.
      operationId: commit
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                message:
                  type: string
                noVerify:
                  description: '`noVerify` passes the repository''s hooks.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/branch.Committed'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/continue:
    post:
      description: Tells a builder whose last turn failed or was cut off what has happened, and to carry on.
      operationId: continue
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Delivery'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/continue-at-reset:
    post:
      description: Has the tray or `serve` tell a builder to continue once its usage limit is reset. `cancel` calls that off.
      operationId: continue-at-reset
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                cancel:
                  description: '`cancel` calls that off.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Builder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/create-environment:
    post:
      description: Makes a research environment, with its folders and a first commit.
      operationId: create-environment
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  description: '`path` is its folder, which may exist. `name` defaults to the folder''s, and `slug` is made from `name`.'
                  type: string
                project:
                  type: boolean
                slug:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/environment.Changed'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/decline-autostart:
    post:
      description: Notes that the user does not want Muster to launch at login, so that it is not suggested again.
      operationId: decline-autostart
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/delete-file:
    post:
      description: Moves a file to the desktop's trash.
      operationId: delete-file
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/diff:
    post:
      description: Returns a builder's work against its base, committed or not. It leaves a turn unread.
      operationId: diff
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                against:
                  description: '`against` is the id of another builder of its workspace, from whose files the patch then leads.'
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                since:
                  description: '`since` is the `looked` of an earlier `review`, from which the patch then leads.'
                  type: string
                uncommitted:
                  description: '`uncommitted` leaves out what it has committed.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/inspect.Changes'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/discard-held:
    post:
      description: Takes back the messages that are held for a builder, and returns them.
      operationId: discard-held
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Discarded'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/discard-run:
    post:
      description: Erases a run that has ended, with its patch.
      operationId: discard-run
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Run'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/dismiss:
    post:
      description: Clears the mark of a failed or interrupted turn, or of a pull request's news, and tells the agent nothing.
      operationId: dismiss
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/doctor:
    post:
      description: Checks the machine, and returns each finding with its fix.
      operationId: doctor
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/doctor.Report'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/edit-comment:
    post:
      description: Resolves a comment, or with `resolved` false opens it again. With a `text`, it rewords it.
      operationId: edit-comment
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                number:
                  type: integer
                resolved:
                  type: boolean
                text:
                  description: '`text`, if set, is its new one, and it is then to be sent again.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/edit-file:
    post:
      description: Opens a file in the user's editor.
      operationId: edit-file
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/find-workspace:
    post:
      description: Returns the workspace that a folder belongs to.
      operationId: find-workspace
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/workspace.Folder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/finish:
    post:
      description: Merges or squashes a builder's branch and cleans the builder up, or opens a pull request for it and leaves it.
      operationId: finish
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                branch:
                  description: '`branch` is the one to land, where the builder has work on several.'
                  type: string
                commit:
                  description: '`commit` is the message with which its uncommitted work is committed first. Without one, such work stops the finish.'
                  type: string
                dropRest:
                  description: '`dropRest` cleans up the other builders that were given the same task.'
                  type: boolean
                id:
                  type: string
                into:
                  description: '`into` is the branch to land on, in place of the recorded base. Naming one also accepts commits that are not the builder''s own.'
                  type: string
                keep:
                  description: '`keep` leaves the builder as it is afterwards.'
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                message:
                  description: '`message` is the commit''s, or the pull request''s title and body.'
                  type: string
                method:
                  description: '`method` is Merge if empty.'
                  type: string
                noCheck:
                  description: '`noCheck` passes the workspace''s check.'
                  type: boolean
                noVerify:
                  description: '`noVerify` passes the repository''s hooks.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/finish.Result'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/finish-several:
    post:
      description: Finishes several builders in an order that merges, and stops at the first conflict. The workspace's check runs once, on all that would land.
      operationId: finish-several
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                builders:
                  items:
                    $ref: '#/components/schemas/builder.Ref'
                  nullable: true
                  type: array
                keep:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                method:
                  description: The rest is as for one.
                  type: string
                noCheck:
                  type: boolean
                noVerify:
                  type: boolean
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/finish.SeveralResult'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/finished-builders:
    post:
      description: Lists the builders that are in the trash or handed off, newest first, with how each ended.
      operationId: finished-builders
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/timeline.Finished'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/fork:
    post:
      description: Makes a new builder with a builder's files and the words of its conversation, as of now or of the checkpoint `at`.
      operationId: fork
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  description: '`agent`, if set, is another one to go on in. `model` and `mode` are as for a spawn.'
                  type: string
                at:
                  description: '`at` is the checkpoint to begin at. Without it, the fork begins at the present.'
                  type: integer
                by:
                  $ref: '#/components/schemas/builder.Ref'
                fromTerminal:
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                mode:
                  type: string
                model:
                  type: string
                newId:
                  type: string
                prompt:
                  description: '`prompt` is its first message.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/get-settings:
    post:
      description: Returns the settings that the Settings window shows.
      operationId: get-settings
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/settings.Sheet'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/handoff:
    post:
      description: Hands a builder to a teammate. The `preview` of a dry run has the texts as they would be pushed.
      operationId: handoff
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                dryRun:
                  description: '`dryRun` only shows what would be sent, and with `patch` every line of the work.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                note:
                  type: string
                patch:
                  type: boolean
                to:
                  type: string
                whenIdle:
                  description: '`whenIdle` waits, in the background, for the end of the turn.'
                  type: boolean
                withConversation:
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/handoff.Result'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/idle-memory:
    post:
      description: Returns the idle builders that could sleep, and the memory that they hold.
      operationId: idle-memory
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Idlers'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/install-machine:
    post:
      description: Copies Muster to a machine. What is there is replaced only by a whole copy that runs.
      operationId: install-machine
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                from:
                  description: '`from` is the program to copy. Without it, the headless build that came with this one serves.'
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/machine.Installed'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/list-environments:
    post:
      description: Lists the research environments, with their projects.
      operationId: list-environments
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/environment.Catalog'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/list-people:
    post:
      description: Lists the teammates that a workspace's builders could be handed to.
      operationId: list-people
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/handoff.People'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/list-runs:
    post:
      description: Lists the headless runs of a workspace, or of all workspaces.
      operationId: list-runs
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/runs.Listing'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/list-trash:
    post:
      description: Lists the trash, newest first.
      operationId: list-trash
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/cleanup.Listing'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/log:
    post:
      description: Returns a builder's conversation, or with `last` its last reply. `key` chooses an entry of the trash. It leaves a turn unread.
      operationId: log
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                key:
                  description: '`key` chooses an entry of the trash. Without it, that is looked in only if no builder has the id.'
                  type: string
                last:
                  description: '`last` asks for its last reply only.'
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/inspect.Conversation'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/look-again:
    post:
      description: Has a builder's `detail` found again for those who watch it, and its pull request asked for if that is due.
      operationId: look-again
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/mark-looked:
    post:
      description: Keeps a builder's files as those that the user has last seen, unless they have changed since the patch with `digest`.
      operationId: mark-looked
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                against:
                  description: '`against` is the id of another builder of its workspace, from whose files the patch then leads.'
                  type: string
                digest:
                  description: '`digest` is the patch''s, as DigestOf gives it.'
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                since:
                  description: '`since` is the `looked` of an earlier `review`, from which the patch then leads.'
                  type: string
                uncommitted:
                  description: '`uncommitted` leaves out what it has committed.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/mark-read:
    post:
      description: Clears a builder's unread mark.
      operationId: mark-read
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/mark-viewed:
    post:
      description: Marks a builder's file as viewed in a `version`, or with none takes the mark away.
      operationId: mark-viewed
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                file:
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                version:
                  description: '`version` is any text that changes when the file does. With none, the mark is taken away.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/move-in:
    post:
      description: Ends a hand-started agent and resumes its conversation in Muster. In the middle of a turn, the builder is marked `moving`, and the tray or `muster serve` does it when the turn ends. `cancel` takes that mark away.
      operationId: move-in
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                cancel:
                  description: '`cancel` takes back a request that waits for the end of a turn.'
                  type: boolean
                due:
                  description: '`due` carries such a request out, and does nothing if it has been taken back.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/new-file:
    post:
      description: Makes an empty file in a folder.
      operationId: new-file
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/new-folder:
    post:
      description: Makes a folder in a folder.
      operationId: new-folder
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/open:
    post:
      description: Opens a builder's `spec`, `plan` or `folder`, or its worktree in the `editor`, as `target` says.
      operationId: open
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                target:
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/open-dev-terminal:
    post:
      description: Shows a builder's dev server in a window of the user's terminal.
      operationId: open-dev-terminal
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/open-issue:
    post:
      description: Opens the issue of an incoming handoff in the browser.
      operationId: open-issue
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                key:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/open-shell:
    post:
      description: Opens the user's terminal in a workspace.
      operationId: open-shell
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/open-terminal:
    post:
      description: Shows a builder in a window of the user's terminal.
      operationId: open-terminal
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/peek:
    post:
      description: Returns a builder's last screen or, if its terminal has closed, its last words. It leaves a turn unread.
      operationId: peek
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/inspect.Screen'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/pickup:
    post:
      description: Takes an incoming handoff. A builder whose result has `untrusted` stays stopped, until a pickup with `trust` starts it.
      operationId: pickup
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  description: '`agent` and `command` are what to run instead, as in spawn. To agree to the donor''s command is to give it here.'
                  type: string
                as:
                  description: '`as` and `branch` are other names for it here, for when its own are taken.'
                  type: string
                branch:
                  type: string
                command:
                  items:
                    type: string
                  nullable: true
                  type: array
                fromTerminal:
                  description: '`fromTerminal` gives the agent this process''s environment instead of the login shell''s.'
                  type: boolean
                id:
                  type: string
                key:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                own:
                  description: '`own` hosts a builder of Codev''s in Muster, though Codev is here.'
                  type: boolean
                trust:
                  description: '`trust` agrees to all that the work would have an agent load or run. It also starts a builder that waits for that.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/plan-finish:
    post:
      description: Changes nothing. It returns the `base` or the reason `noBase`, the `targets` for `into` and the `branches` for `branch`.
      operationId: plan-finish
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/finish.Choices'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/presets:
    post:
      description: Returns the presets for a spawn that config.toml has.
      operationId: presets
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/settings.Presets'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/pull-request:
    post:
      description: Asks the forge, and returns a builder's pull request. With no answer, it returns the last one, and `stale` says why.
      operationId: pull-request
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.PullRequest'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/purge:
    post:
      description: Deletes an entry of the trash for good. With the `digest` of a dry run, `confirmed` agrees only to what that named.
      operationId: purge
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` agrees to the loss of what the entry holds. With the `digest` of a dry run, it agrees only to what that named.'
                  type: boolean
                digest:
                  type: string
                dryRun:
                  description: '`dryRun` only says what the entry holds now.'
                  type: boolean
                id:
                  type: string
                key:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/cleanup.Entry'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/question:
    post:
      description: Returns why a builder needs the user, with nothing cut or taken out. A gate of Codev's comes with its spec or plan.
      operationId: question
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Attention'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/rebuild:
    post:
      description: Makes a builder's worktree that has gone again, from its last checkpoint.
      operationId: rebuild
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/timeline.Rewound'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/reconnect-machine:
    post:
      description: Connects to a machine afresh, and returns how it stands.
      operationId: reconnect-machine
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Machine'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/recover:
    post:
      description: Revives the builders named, and answers once all have been tried. One that cannot be revived fails alone.
      operationId: recover
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                asleep:
                  description: '`asleep` starts only those that were in mid-turn or cannot sleep, and leaves the rest asleep.'
                  type: boolean
                builders:
                  items:
                    $ref: '#/components/schemas/builder.Ref'
                  nullable: true
                  type: array
                continue:
                  description: '`continue` tells those that were in mid-turn to carry on.'
                  type: boolean
                conversation:
                  description: '`conversation` is the user''s choice for the one builder named, where its own is a guess.'
                  type: string
                fresh:
                  description: '`fresh` accepts a new conversation for those whose own is gone.'
                  type: boolean
                includeStale:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                maxAgeDays:
                  description: '`maxAgeDays`, if set, replaces the configured limit.'
                  type: number
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/recovery.Results'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/refresh-pull-requests:
    post:
      description: Asks the forges about the builders whose work is pushed, unless they have just been asked.
      operationId: refresh-pull-requests
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/relink:
    post:
      description: Points the builders of a repository that was moved or cloned again at its new folder.
      operationId: relink
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                from:
                  description: '`from` is where it was. It is needed only where Muster cannot prove that, as for a new clone in another place.'
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/relink.Result'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/remove-architect:
    post:
      description: Stops an architect and takes it off the list. Its builders stay.
      operationId: remove-architect
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/source.Cleanup'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/remove-machine:
    post:
      description: Takes a machine off the list. Its builders go on running there.
      operationId: remove-machine
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/machine.Definition'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/remove-workspace:
    post:
      description: Takes a folder off the list of workspaces. The folder and its builders stay.
      operationId: remove-workspace
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/workspace.Folder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/rename:
    post:
      description: Gives a builder another id, another title, or both. Its branch and its folder keep their names, and its agent runs on.
      operationId: rename
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                newId:
                  type: string
                title:
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Builder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/rename-file:
    post:
      description: Renames a file or a folder, and overwrites nothing.
      operationId: rename-file
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/request-changes:
    post:
      description: Tells a builder at a gate of Codev's what to change. The gate goes on waiting.
      operationId: request-changes
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                gate:
                  description: '`gate`, if set, is the one that the user was shown. The builder may have moved on to another.'
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                text:
                  description: '`text` says what to change.'
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/gate.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/rerun:
    post:
      description: Starts a new run on an earlier one's goal.
      operationId: rerun
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Run'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/restore:
    post:
      description: Brings a builder back from the trash, stopped, with its worktree as it was.
      operationId: restore
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                as:
                  description: '`as` is a new id, for when its own is in use again.'
                  type: string
                id:
                  type: string
                key:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                undo:
                  description: '`undo` also offers it for recovery again, if it was offered when it was cleaned up.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Builder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/restore-file:
    post:
      description: Brings a deleted file back from the desktop's trash.
      operationId: restore-file
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/reveal-file:
    post:
      description: Opens a file's folder in the file manager.
      operationId: reveal-file
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                name:
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/review:
    post:
      description: Returns a builder's work as `diff` does, with its open comments, its marks of viewed files, and the files in `whole`.
      operationId: review
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                against:
                  description: '`against` is the id of another builder of its workspace, from whose files the patch then leads.'
                  type: string
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                since:
                  description: '`since` is the `looked` of an earlier `review`, from which the patch then leads.'
                  type: string
                uncommitted:
                  description: '`uncommitted` leaves out what it has committed.'
                  type: boolean
                whole:
                  description: '`whole` names the files whose whole text is wanted, for more context.'
                  items:
                    type: string
                  nullable: true
                  type: array
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/comment.Review'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/review-commands:
    post:
      description: Returns the commands that a workspace would have Muster run, with their `digest`.
      operationId: review-commands
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/project.Commands'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/review-pickup:
    post:
      description: Returns the teammate's files that keep a builder stopped, with their patch.
      operationId: review-pickup
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/handoff.Untrusted'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/revive-architects:
    post:
      description: Brings back the architects that stopped against the user's will.
      operationId: revive-architects
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/recovery.Results'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/rewind:
    post:
      description: Puts a builder's worktree back to the checkpoint `n`, after making one of the present, and tells its agent. A worktree that has gone is made again first.
      operationId: rewind
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                "n":
                  type: integer
                quiet:
                  description: '`quiet` tells the agent nothing.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/timeline.Rewound'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/rollback-run:
    post:
      description: Takes a run's patch out of the user's folder. That of a `write` run needs `confirmed`.
      operationId: rollback-run
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Run'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/run:
    post:
      description: Starts a headless run on a goal, and returns at once.
      operationId: run
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  type: string
                dir:
                  description: '`dir` is the folder to work in.'
                  type: string
                fromTerminal:
                  description: '`fromTerminal` gives the agent this process''s environment instead of the login shell''s.'
                  type: boolean
                goal:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                mode:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Run'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/run-patch:
    post:
      description: Returns a run's patch, and lists its `files`.
      operationId: run-patch
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/runs.Stored'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/save-preset:
    post:
      description: Saves a preset in config.toml, in place of any with its name. One with nothing but a name is removed.
      operationId: save-preset
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  description: '`agent`, `model` and `mode` are as the flags of `spawn` with those names.'
                  type: string
                flags:
                  description: '`flags` are further ones for the agent.'
                  items:
                    type: string
                  nullable: true
                  type: array
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                mode:
                  type: string
                model:
                  type: string
                name:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/screen:
    post:
      description: Returns what `peek` does, as rows of text with their colours. It leaves a turn unread.
      operationId: screen
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/inspect.Picture'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/search:
    post:
      description: Finds builders past and present, and runs, by what was said, by their titles and by the files that they changed.
      operationId: search
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                file:
                  description: '`file` is a path, or a part of one, in place of a text.'
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                rebuild:
                  description: '`rebuild` makes the index anew first.'
                  type: boolean
                text:
                  description: '`text` is any text. All its words must be in one message, title or file''s name, and its last may be the beginning of one.'
                  type: string
                workspace:
                  description: '`workspace`, if set, is the only one to look in.'
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/timeline.Matches'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/send:
    post:
      description: Gives a builder's agent a message. One that would answer a dialog or join a draft is held, unless `force` is set.
      operationId: send
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                force:
                  description: '`force` types it though the screen looks like a dialog or a shell.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                text:
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Delivery'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/send-comments:
    post:
      description: Gives a builder's agent the comments that it has not had, as one message. They stay listed until they are resolved.
      operationId: send-comments
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/comment.Sent'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/send-feedback:
    post:
      description: Gives a builder's agent the end of its pull request's failing logs and its reviewers' open comments, as quoted data.
      operationId: send-feedback
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Delivery'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/set-autostart:
    post:
      description: Switches launch at login on or off.
      operationId: set-autostart
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                enabled:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                warnings:
                  description: '`warnings`, in a result, name what will keep the offer from the user all the same.'
                  items:
                    type: string
                  nullable: true
                  type: array
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/autostart.Setting'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/set-service:
    post:
      description: Switches on or off the service that runs `muster serve` from boot.
      operationId: set-service
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                enabled:
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/service.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/set-settings:
    post:
      description: Changes settings, whose `values` are named as `get-settings` names them.
      operationId: set-settings
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                values:
                  additionalProperties:
                    type: string
                  nullable: true
                  type: object
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/settings.Sheet'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/setup:
    post:
      description: Brings a builder's worktree the files that it lacks, and runs the workspace's setup commands again.
      operationId: setup
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/project.Result'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/show-run:
    post:
      description: Returns a run, with its steps and its answer.
      operationId: show-run
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                confirmed:
                  description: '`confirmed` says that the user has seen the files of a rollback that may take their own edits along.'
                  type: boolean
                force:
                  description: '`force` applies or rolls back a patch though the history says that this has been done.'
                  type: boolean
                fromTerminal:
                  description: '`fromTerminal` is as in Request, for an action that starts a run.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/runs.Whole'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/sleep:
    post:
      description: Ends an idle agent's process until a message or an attach wakes it. It is refused where anything would be lost.
      operationId: sleep
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/spawn:
    post:
      description: Makes a worktree, a branch and a builder for the folder `dir`.
      operationId: spawn
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  type: string
                architect:
                  type: string
                base:
                  type: string
                branch:
                  type: string
                by:
                  $ref: '#/components/schemas/builder.Ref'
                command:
                  items:
                    type: string
                  nullable: true
                  type: array
                dir:
                  description: '`dir` is the folder that the builder is asked for in.'
                  type: string
                fromTerminal:
                  description: '`fromTerminal` gives the agent this process''s environment instead of the login shell''s.'
                  type: boolean
                id:
                  type: string
                issue:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                mode:
                  type: string
                model:
                  description: '`model` is the agent''s, and `mode` one of its permission modes. `preset` names saved choices for what the request leaves open.'
                  type: string
                noSetup:
                  description: '`noSetup` leaves out the workspace''s files to copy and its setup commands.'
                  type: boolean
                noWorktree:
                  type: boolean
                preset:
                  type: string
                prompt:
                  type: string
                settings:
                  additionalProperties:
                    type: string
                  description: '`settings` are variables to set and, unless secret, to store.'
                  nullable: true
                  type: object
                title:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/spawn-group:
    post:
      description: Spawns a builder for each agent in `agent`, which has commas between them. They have one task and one `group`.
      operationId: spawn-group
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                agent:
                  type: string
                architect:
                  type: string
                base:
                  type: string
                branch:
                  type: string
                by:
                  $ref: '#/components/schemas/builder.Ref'
                command:
                  items:
                    type: string
                  nullable: true
                  type: array
                dir:
                  description: '`dir` is the folder that the builder is asked for in.'
                  type: string
                fromTerminal:
                  description: '`fromTerminal` gives the agent this process''s environment instead of the login shell''s.'
                  type: boolean
                id:
                  type: string
                issue:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                mode:
                  type: string
                model:
                  description: '`model` is the agent''s, and `mode` one of its permission modes. `preset` names saved choices for what the request leaves open.'
                  type: string
                noSetup:
                  description: '`noSetup` leaves out the workspace''s files to copy and its setup commands.'
                  type: boolean
                noWorktree:
                  type: boolean
                preset:
                  type: string
                prompt:
                  type: string
                settings:
                  additionalProperties:
                    type: string
                  description: '`settings` are variables to set and, unless secret, to store.'
                  nullable: true
                  type: object
                title:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Group'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/start:
    post:
      description: Starts a stopped builder in its conversation. `fresh` accepts a new conversation where its own is gone.
      operationId: start
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                fresh:
                  description: '`fresh` accepts a new conversation where the builder''s own is gone.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/start-dev:
    post:
      description: Runs the workspace's dev command in a builder's folder.
      operationId: start-dev
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/steps:
    post:
      description: Returns the end of a builder's conversation, with the calls of its tools. It leaves a turn unread.
      operationId: steps
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                most:
                  description: '`most` is how many steps at most, up to 1,000. The default is 40.'
                  type: integer
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/inspect.Recent'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/stop:
    post:
      description: Ends a builder's agent and all that it started. The builder is not offered for recovery afterwards.
      operationId: stop
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/lifecycle.Outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/stop-dev:
    post:
      description: Ends a builder's dev server and all that it started.
      operationId: stop-dev
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/action.None'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/takeback:
    post:
      description: Makes a builder that was handed off the user's again. It starts nothing.
      operationId: takeback
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                trust:
                  description: '`trust` is as in a pickup.'
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/handoff.Return'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/trust:
    post:
      description: Lets a workspace's commands run, by the `digest` that `review-commands` gave. `revoke` takes all trust back.
      operationId: trust
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                digest:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  type: string
                revoke:
                  description: '`revoke` takes back all trust in the workspace instead.'
                  type: boolean
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/project.Commands'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/turn-diff:
    post:
      description: Returns the patch that leads to a checkpoint from the last one before it that is still kept.
      operationId: turn-diff
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                key:
                  description: '`key` chooses an entry of the trash. Without it, that is looked in only if no builder has the id.'
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                "n":
                  type: integer
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/inspect.Changes'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/unbind-environment:
    post:
      description: Takes away a project's binding to a research environment.
      operationId: unbind-environment
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                force:
                  description: '`force` replaces a binding to another environment.'
                  type: boolean
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                path:
                  description: '`path` is for an environment that is neither open nor registered.'
                  type: string
                project:
                  type: string
                slug:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/environment.Changed'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/undo-finish:
    post:
      description: Undoes a builder's merge or squash, and brings the builder back.
      operationId: undo-finish
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/finish.Undone'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/update:
    post:
      description: 'Merges a builder''s base into its branch, or with `rebase` moves its commits there. A conflict changes nothing: the result names the files, and with `ask` the agent is told to resolve them.'
      operationId: update
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                ask:
                  description: '`ask` has its agent do it, if there is a conflict.'
                  type: boolean
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                noVerify:
                  description: '`noVerify` passes the repository''s hooks.'
                  type: boolean
                rebase:
                  description: '`rebase` moves its commits onto the base, in place of a merge. Only with `rewritePushed` does it move those that a remote has.'
                  type: boolean
                rewritePushed:
                  type: boolean
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/branch.Updated'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/usage:
    post:
      description: Returns a builder's tokens, its share of the context and its cost, as far as its agent reports them, and its memory.
      operationId: usage
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Usage'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/actions/wait:
    post:
      description: Returns a builder once its turn is over, it needs the user or it has stopped. A turn yet to begin is waited for.
      operationId: wait
      parameters:
        - $ref: '#/components/parameters/request-name'
      requestBody:
        content:
          application/json:
            schema:
              additionalProperties: false
              properties:
                by:
                  $ref: '#/components/schemas/builder.Ref'
                id:
                  type: string
                machine:
                  description: The machine to ask. Without it, this one is asked.
                  type: string
                workspace:
                  type: string
              type: object
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Builder'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/cleanup-builder:
    post:
      description: Takes a builder off the list and keeps its work. It starts nothing.
      parameters:
        - $ref: '#/components/parameters/workspace'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/api.cleanupRequest'
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/api.outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/events:
    get:
      description: Sends the snapshot, and then each change, as server-sent events. Pass over a type that you do not know.
      parameters:
        - $ref: '#/components/parameters/scope'
        - $ref: '#/components/parameters/detail'
        - $ref: '#/components/parameters/last-event'
      responses:
        "200":
          content:
            text/event-stream:
              schema:
                $ref: '#/components/schemas/wire.Event'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/ping:
    get:
      description: Shows that Muster answers. It reads nothing.
      parameters: []
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/api.outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/recover:
    post:
      description: Revives the builders named, and answers once all have been tried. An ineligible or unknown id fails alone.
      parameters:
        - $ref: '#/components/parameters/workspace'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/api.recoverRequest'
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/api.recoverReply'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/recover-preview:
    get:
      description: Returns the builders of a workspace that can be recovered.
      parameters:
        - $ref: '#/components/parameters/workspace'
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/api.preview'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/requests/{request}:
    delete:
      description: Asks for an action to be cancelled. The action's own reply says what became of it.
      parameters:
        - $ref: '#/components/parameters/request'
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/api.outcome'
          description: Done
        default:
          $ref: '#/components/responses/Error'
  /api/snapshot:
    get:
      description: Returns all that Muster knows now.
      parameters:
        - $ref: '#/components/parameters/scope'
        - $ref: '#/components/parameters/detail'
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/builder.Snapshot'
          description: Done
        default:
          $ref: '#/components/responses/Error'
components:
  parameters:
    detail:
      description: Adds each builder's detail, and each workspace's setup and leftovers.
      in: query
      name: detail
      schema:
        type: boolean
    last-event:
      description: The id of the last event that was received.
      in: header
      name: Last-Event-ID
      schema:
        type: string
    request:
      in: path
      name: request
      required: true
      schema:
        type: string
    request-name:
      description: A name of the client's choosing, by which it can cancel the action.
      in: header
      name: Muster-Request
      schema:
        type: string
    scope:
      description: The absolute paths of the workspaces to show. Without any, all are shown.
      in: query
      name: workspace
      schema:
        items:
          type: string
        type: array
    workspace:
      description: An absolute path. A trailing slash or a symlink names the same workspace.
      in: query
      name: workspace
      required: true
      schema:
        type: string
  responses:
    Error:
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/wire.Error'
      description: An error. docs/api.md lists the statuses.
  schemas:
    action.None:
      properties: {}
      type: object
    agent.Turn:
      properties:
        fromUser:
          type: boolean
        text:
          type: string
      required:
        - text
      type: object
    answer.Outcome:
      properties:
        chose:
          type: string
        held:
          description: '`held` is why the builder''s source keeps the message, to deliver later.'
          type: string
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        to:
          description: '`to` is the id of the attention that was answered, and `chose` the label of the choice.'
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - to
      type: object
    api.cleanupRequest:
      properties:
        id:
          type: string
      required:
        - id
      type: object
    api.outcome:
      properties:
        error:
          type: string
        ok:
          type: boolean
        warnings:
          items:
            type: string
          nullable: true
          type: array
      required:
        - ok
      type: object
    api.preview:
      properties:
        problems:
          items:
            $ref: '#/components/schemas/builder.Problem'
          nullable: true
          type: array
        recoverable:
          items:
            $ref: '#/components/schemas/recovery.Recoverable'
          nullable: true
          type: array
      required:
        - recoverable
      type: object
    api.recoverReply:
      properties:
        results:
          additionalProperties:
            $ref: '#/components/schemas/api.outcome'
          nullable: true
          type: object
      required:
        - results
      type: object
    api.recoverRequest:
      properties:
        continue:
          description: '`continue` also tells those that were in mid-turn to carry on.'
          type: boolean
        ids:
          description: '`ids` are the builders to revive. An empty list revives nobody.'
          items:
            type: string
          nullable: true
          type: array
      required:
        - ids
      type: object
    autostart.Setting:
      properties:
        enabled:
          type: boolean
        warnings:
          description: '`warnings`, in a result, name what will keep the offer from the user all the same.'
          items:
            type: string
          nullable: true
          type: array
      required:
        - enabled
      type: object
    branch.Committed:
      properties:
        commit:
          type: string
        files:
          items:
            type: string
          nullable: true
          type: array
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - commit
        - files
      type: object
    branch.Updated:
      properties:
        asked:
          $ref: '#/components/schemas/lifecycle.Delivery'
        base:
          description: '`base` is what was to be brought in, such as main or origin/main.'
          type: string
        commit:
          description: '`commit` is the branch''s new one. It is empty where nothing has changed.'
          type: string
        conflicts:
          description: '`conflicts` are the files that have stopped it, and `asked` what became of the message to its agent about those.'
          items:
            type: string
          nullable: true
          type: array
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - base
      type: object
    builder.Activity:
      properties:
        buckets:
          items:
            type: integer
          nullable: true
          type: array
        latest:
          description: '`latest` is the latest sample with output. It lies in the last bucket.'
          format: date-time
          type: string
      required:
        - latest
        - buckets
      type: object
    builder.Attention:
      properties:
        abridged:
          description: '`abridged` is true where the question is cut short here, or a secret is taken out of it. The action `question` returns it whole.'
          type: boolean
        change:
          type: string
        choices:
          items:
            $ref: '#/components/schemas/builder.Choice'
          nullable: true
          type: array
        command:
          description: '`command` is what it wants to run.'
          type: string
        dialog:
          description: '`dialog` is the question in its terminal''s own words, where Muster has no better ones.'
          type: string
        file:
          description: '`file` is what it wants to change, and `change` the lines that would go and come.'
          type: string
        id:
          type: string
        kind:
          enum:
            - permission
            - question
            - dialog
            - gate
            - error
            - interrupted
            - stalled
            - unread
          type: string
        plan:
          description: '`plan` is the Markdown that it wants approved.'
          type: string
        resetsAt:
          description: '`resetsAt` is when the usage limit that it has failed at is reset, where its agent has said so.'
          format: date-time
          type: string
        since:
          format: date-time
          type: string
        takesText:
          description: '`takesText` is true where it can be answered in the user''s own words.'
          type: boolean
        text:
          type: string
      required:
        - id
        - kind
        - text
        - since
      type: object
    builder.Builder:
      properties:
        ageFrom:
          description: '`ageFrom` is when its age counts from for recovery, where a later start or time with the machine off has put that after `lastActivity`.'
          format: date-time
          type: string
        agent:
          type: string
        architect:
          type: string
        asleep:
          description: '`asleep` marks a stopped builder that a message or an attach starts again.'
          type: boolean
        attention:
          $ref: '#/components/schemas/builder.Attention'
        background:
          description: '`background` marks an idle builder whose agent still runs a command.'
          type: boolean
        base:
          description: '`base` is the branch that its own began from, where that is known.'
          type: string
        branch:
          type: string
        continuesAt:
          description: '`continuesAt` is when it is to be told to carry on, since its usage limit is then reset.'
          format: date-time
          type: string
        conversationId:
          type: string
        conversations:
          description: '`conversations` are those to choose from, likeliest first, where `conversationId` is a guess.'
          items:
            $ref: '#/components/schemas/builder.Conversation'
          nullable: true
          type: array
        dark:
          description: '`dark` is why its source cannot be read, and `lastKnown` its status before that.'
          type: string
        detail:
          $ref: '#/components/schemas/builder.Detail'
        devFailure:
          description: '`devFailure` says why its dev server has ended by itself.'
          type: string
        devServer:
          description: '`devServer` is true while its dev server runs.'
          type: boolean
        elsewhere:
          description: '`elsewhere` is why Muster cannot show the builder''s terminal.'
          type: string
        ending:
          type: string
        gate:
          type: string
        group:
          description: '`group` is the same for the builders that were given one task.'
          type: string
        handedOffTo:
          type: string
        handoff:
          $ref: '#/components/schemas/builder.Handoff'
        heldElsewhere:
          description: '`heldElsewhere` says how to take back its held messages, where Muster does not hold them.'
          type: string
        heldMessages:
          type: integer
        id:
          type: string
        inUsersTerminal:
          description: '`inUsersTerminal` marks an agent that the user started in a terminal of their own, which Muster can neither read nor type into.'
          type: boolean
        issueId:
          type: string
        issueTitle:
          type: string
        lastActivity:
          format: date-time
          type: string
        lastError:
          description: '`lastError` is why the latest revive failed.'
          type: string
        lastKnown:
          enum:
            - working
            - waiting
            - idle
            - stalled
            - stopped
            - unknown
            - ""
          type: string
        lastReply:
          type: string
        machine:
          type: string
        midTurn:
          description: '`midTurn` marks a builder that stopped before its turn was over.'
          type: boolean
        moving:
          type: boolean
        mustChoose:
          description: '`mustChoose` marks a guess too weak to act on without the user.'
          type: boolean
        needsFresh:
          description: '`needsFresh` marks a builder whose conversation is gone: it starts only if the user accepts a new one.'
          type: boolean
        needsVariable:
          description: '`needsVariable` says what it needs to start again, since a secret that an earlier release stored has been erased.'
          type: string
        notice:
          description: '`notice` is what the user should know before reviving it.'
          type: string
        outOfMemory:
          description: '`outOfMemory` marks a stopped builder that the system ended for lack of memory.'
          type: boolean
        phase:
          description: '`phase` and `gate` are Codev''s: the protocol''s phase, and the gate that waits.'
          type: string
        pid:
          type: integer
        port:
          description: '`port` is the first of its ten ports, which its commands get as PORT and MUSTER_PORT.'
          type: integer
        problem:
          description: '`problem` is why the builder cannot be read whole, or its status is unknown.'
          type: string
        protocol:
          type: string
        rebuildable:
          description: '`rebuildable` is true where a worktree that is missing has a checkpoint.'
          type: boolean
        role:
          type: string
        runsIn:
          description: '`runsIn` names that terminal. `moving` is true while the agent is to move into Muster at the end of its turn.'
          type: string
        sharedFolder:
          description: '`sharedFolder` marks a builder that has no worktree of its own.'
          type: boolean
        source:
          type: string
        status:
          enum:
            - working
            - waiting
            - idle
            - stalled
            - stopped
            - unknown
            - ""
          type: string
        title:
          type: string
        unlinked:
          description: '`unlinked` marks a worktree in which git fails, since its repository was moved or cloned again.'
          type: boolean
        unread:
          description: '`unread` marks a finished turn that the user has not acted on.'
          type: boolean
        unsupported:
          description: '`unsupported` is why the source cannot revive this builder.'
          type: string
        untrusted:
          description: '`untrusted` are a teammate''s files that an agent would load or run. Nothing starts in the worktree until the user trusts them.'
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
        worktreeMissing:
          type: boolean
        worktreePath:
          type: string
      required:
        - id
        - machine
        - workspace
        - architect
        - source
        - agent
        - title
        - status
        - worktreePath
        - branch
        - role
        - protocol
      type: object
    builder.Choice:
      properties:
        detail:
          type: string
        key:
          type: string
        label:
          type: string
        means:
          description: '`means` is "allow" for the choice that agrees this once, and "deny" for the one that refuses.'
          type: string
      required:
        - key
        - label
      type: object
    builder.Conflict:
      properties:
        base:
          description: '`base` is true where `with` is the base.'
          type: boolean
        files:
          items:
            type: string
          nullable: true
          type: array
        with:
          description: '`with` is another builder''s id, or the base branch.'
          type: string
      required:
        - with
        - files
      type: object
    builder.Conversation:
      properties:
        id:
          type: string
        opening:
          description: '`opening` is its title, or the start of its first message.'
          type: string
        updated:
          format: date-time
          type: string
      required:
        - id
        - updated
        - opening
      type: object
    builder.Detail:
      properties:
        activity:
          $ref: '#/components/schemas/builder.Activity'
        conflicts:
          description: '`conflicts` are those that its work would meet, committed or not. One with its base comes first.'
          items:
            $ref: '#/components/schemas/builder.Conflict'
          nullable: true
          type: array
        listening:
          description: '`listening` are the ports that its processes listen on.'
          items:
            type: integer
          nullable: true
          type: array
        plan:
          type: string
        pullRequest:
          $ref: '#/components/schemas/builder.PullRequest'
        spec:
          description: '`spec` and `plan` are the paths of those documents, where the builder has them.'
          type: string
        standing:
          $ref: '#/components/schemas/builder.Standing'
        uncommitted:
          description: '`uncommitted` counts its files that differ from its last commit.'
          type: integer
      type: object
    builder.Handoff:
      properties:
        change:
          description: '`change` names this very change, for what must be told once.'
          type: string
        error:
          type: string
        from:
          type: string
        intruder:
          description: '`intruder` is the id of an agent that works in the worktree though a teammate owns it.'
          type: string
        note:
          type: string
        state:
          type: string
        to:
          type: string
      required:
        - state
      type: object
    builder.Incoming:
      properties:
        agent:
          type: string
        at:
          format: date-time
          type: string
        begun:
          description: '`begun` marks a pickup that is under way, or was cut off. The builder is the user''s already.'
          type: boolean
        branch:
          type: string
        change:
          type: string
        command:
          description: '`command` is what the donor ran, where that is no agent of the user''s. It runs only if the user agrees.'
          items:
            type: string
          nullable: true
          type: array
        conversation:
          type: boolean
        from:
          type: string
        id:
          type: string
        issue:
          type: string
        key:
          description: '`key` tells apart handoffs with one id, and `change` names this very one.'
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        note:
          type: string
        title:
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - from
        - note
        - key
        - change
        - at
        - agent
        - branch
      type: object
    builder.Leftover:
      properties:
        branch:
          type: string
        bytes:
          type: integer
        holds:
          description: '`holds` words what may exist nowhere else. It is empty until that has been counted.'
          type: string
        path:
          type: string
      required:
        - path
        - bytes
      type: object
    builder.Machine:
      properties:
        agents:
          items:
            type: string
          nullable: true
          type: array
        boot:
          type: string
        connecting:
          type: boolean
        dark:
          description: '`dark` is true while it cannot be reached, and `reason` says why. `connecting` marks a first try that has yet to end.'
          type: boolean
        fix:
          description: '`fix` is set where the user must act, and `reason` or `notice` then says how.'
          type: string
        host:
          description: The rest is its own word, as in a Snapshot.
          type: string
        name:
          type: string
        notice:
          description: '`notice` is what is amiss with a connection that works.'
          type: string
        reason:
          type: string
        seenAt:
          format: date-time
          type: string
        since:
          description: '`since` is when it went dark, or was connected to. `seenAt` is when a dark one''s rows were true.'
          format: date-time
          type: string
        trash:
          type: string
        version:
          type: string
        via:
          description: '`via` is its SSH target, or its command.'
          type: string
        workspaces:
          items:
            type: string
          nullable: true
          type: array
      required:
        - name
        - dark
      type: object
    builder.PatchStats:
      properties:
        added:
          type: integer
        files:
          type: integer
        removed:
          type: integer
      required:
        - files
        - added
        - removed
      type: object
    builder.Plot:
      properties:
        dark:
          description: '`dark` is why its folder cannot be read.'
          type: string
        leftovers:
          items:
            $ref: '#/components/schemas/builder.Leftover'
          nullable: true
          type: array
        machine:
          description: '`machine` is empty for this one.'
          type: string
        path:
          type: string
        setup:
          $ref: '#/components/schemas/builder.Setup'
      required:
        - path
      type: object
    builder.Problem:
      properties:
        dark:
          description: '`dark` is true where the source cannot be read at all.'
          type: boolean
        machine:
          description: '`machine` is empty for this one.'
          type: string
        message:
          type: string
        source:
          type: string
      required:
        - source
        - message
      type: object
    builder.PullRequest:
      properties:
        asOf:
          description: '`asOf` is when the forge last answered. `stale`, if set, is why it has not since.'
          format: date-time
          type: string
        checks:
          description: '`checks` is passing, failing, pending or none.'
          type: string
        failed:
          description: '`failed` names the checks that fail.'
          items:
            type: string
          nullable: true
          type: array
        number:
          type: integer
        review:
          description: '`review` is approved, changes-requested, required or none.'
          type: string
        stale:
          type: string
        state:
          description: '`state` is open, draft, merged or closed.'
          type: string
        url:
          type: string
      required:
        - number
        - url
        - state
        - checks
        - review
        - asOf
      type: object
    builder.Ref:
      properties:
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
      type: object
    builder.RemoteFault:
      properties:
        message:
          type: string
        unreachable:
          description: '`unreachable` is false for a record that was skipped.'
          type: boolean
        workspace:
          type: string
      required:
        - workspace
        - message
      type: object
    builder.Revive:
      properties:
        asleep:
          description: '`asleep` is true where it has been left asleep, as was asked.'
          type: boolean
        at:
          format: date-time
          type: string
        error:
          type: string
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        ok:
          type: boolean
        state:
          enum:
            - queued
            - starting
            - recovered
            - failed
            - paused
            - cancelled
          type: string
        waitingFor:
          description: '`waitingFor` names what a pending revive has long been waiting for, such as "tmux".'
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - ok
        - state
        - at
      type: object
    builder.Run:
      properties:
        agent:
          type: string
        applied:
          description: '`applied` is true while the run''s patch is in the user''s files, as far as the history knows. `pending` marks a proposal that stays until the user applies or discards it. Only the history''s own actions fill these in.'
          type: boolean
        dir:
          description: '`dir` is the folder that it works in. Read it through Folder.'
          type: string
        durationMs:
          type: integer
        filesChanged:
          description: '`filesChanged` is true where the run has left the user''s files changed.'
          type: boolean
        goal:
          type: string
        id:
          type: string
        kept:
          description: '`kept` is a folder with what a proposal has made and its patch lacks, such as files that git ignores.'
          type: string
        mode:
          type: string
        noPatch:
          type: string
        of:
          description: '`of` is the run whose patch this one applies or rolls back. It too is filled in by those.'
          type: string
        outcome:
          type: string
        patch:
          $ref: '#/components/schemas/builder.PatchStats'
        patchStored:
          description: '`patchStored` is true where the patch itself is kept. `noPatch` says why it is not, if there was one.'
          type: boolean
        pending:
          type: boolean
        startedAt:
          format: date-time
          type: string
        status:
          type: string
        steps:
          type: integer
        workspace:
          type: string
      required:
        - id
        - agent
        - goal
        - mode
        - status
        - startedAt
        - workspace
        - durationMs
        - steps
      type: object
    builder.Setup:
      properties:
        agent:
          type: string
        check:
          description: '`check` is true where a command must pass before work lands.'
          type: boolean
        dev:
          type: boolean
        environment:
          description: '`environment` is true for a research environment''s folder.'
          type: boolean
        prepares:
          description: '`prepares` is true where there are files to copy or setup commands.'
          type: boolean
        problem:
          description: '`problem` is what is wrong with the settings.'
          type: string
        untrusted:
          description: '`untrusted` is true where there are commands that the user has yet to trust.'
          type: boolean
      type: object
    builder.Snapshot:
      properties:
        agents:
          description: '`agents` are those that can be spawned by name, the default first.'
          items:
            type: string
          nullable: true
          type: array
        architects:
          items:
            $ref: '#/components/schemas/builder.Builder'
          nullable: true
          type: array
        autostart:
          type: boolean
        boot:
          type: string
        builders:
          items:
            $ref: '#/components/schemas/builder.Builder'
          nullable: true
          type: array
        discovered:
          items:
            type: string
          nullable: true
          type: array
        history:
          type: string
        host:
          description: '`host` is the machine''s own name. `boot` changes whenever the machine, or the container that it is, restarts.'
          type: string
        incoming:
          items:
            $ref: '#/components/schemas/builder.Incoming'
          nullable: true
          type: array
        machines:
          description: '`machines` are the other machines. `builders`, `architects`, `plots`, `problems` and `revives` have theirs too; all else is this one''s.'
          items:
            $ref: '#/components/schemas/builder.Machine'
          nullable: true
          type: array
        maxAgeDays:
          type: number
        offerAutostart:
          description: '`offerAutostart` holds until the user has once said yes or no to launch at login.'
          type: boolean
        plots:
          description: '`plots` has every known workspace, in order.'
          items:
            $ref: '#/components/schemas/builder.Plot'
          nullable: true
          type: array
        problems:
          description: '`problems` are faults that belong to no one builder.'
          items:
            $ref: '#/components/schemas/builder.Problem'
          nullable: true
          type: array
        remoteFaults:
          items:
            $ref: '#/components/schemas/builder.RemoteFault'
          nullable: true
          type: array
        revives:
          description: '`revives` are the revives that this process has been asked for, with their results.'
          items:
            $ref: '#/components/schemas/builder.Revive'
          nullable: true
          type: array
        runs:
          description: '`runs` are the running and the latest headless runs, and `history` changes whenever any run does. Only a watched snapshot has them.'
          items:
            $ref: '#/components/schemas/builder.Run'
          nullable: true
          type: array
        sleepAfter:
          description: '`sleepAfter` is the seconds after which an idle agent is put to sleep, if any is.'
          type: number
        trash:
          description: '`trash` changes whenever the trash does.'
          type: string
        user:
          description: '`user` is the user''s name among teammates, if it is set. `incoming` waits for them, as the remotes last said.'
          type: string
        workspaces:
          description: '`workspaces` is the user''s list. `discovered` are those that only a source knows.'
          items:
            type: string
          nullable: true
          type: array
      required:
        - workspaces
        - discovered
        - builders
        - architects
        - plots
        - host
        - boot
        - machines
        - agents
        - trash
        - user
        - incoming
        - remoteFaults
        - runs
        - history
        - problems
        - revives
        - maxAgeDays
        - autostart
        - offerAutostart
      type: object
    builder.Standing:
      properties:
        ahead:
          description: '`ahead` counts the builder''s own commits, and `behind` those of the base that it lacks.'
          type: integer
        base:
          description: '`base` is empty where the user has yet to say where the work lands.'
          type: string
        baseBehind:
          description: '`baseBehind` counts the commits that the base lacks of its remote.'
          type: integer
        behind:
          type: integer
        foreign:
          description: '`foreign` counts the branch''s commits that are neither the builder''s nor the base''s.'
          type: integer
        left:
          description: '`left` names the builder''s other branches that have work which this one lacks.'
          items:
            type: string
          nullable: true
          type: array
        merged:
          description: '`merged` is true where the branch has work of its own, and the base has all of it, squashed or not.'
          type: boolean
      required:
        - base
        - ahead
        - behind
        - merged
      type: object
    builder.Usage:
      properties:
        context:
          description: '`context` is how many of them its latest reply had before it, and `window` how many the model can have.'
          type: integer
        cost:
          description: '`cost` is in US dollars, as the agent itself reckons it.'
          type: number
        memory:
          description: '`memory` is what its processes have resident, in bytes.'
          type: integer
        tokens:
          description: '`tokens` are all that its conversation has sent and received, cached ones too.'
          type: integer
        window:
          type: integer
      type: object
    cleanup.Entry:
      properties:
        branch:
          type: string
        bytes:
          type: integer
        cleanedAt:
          format: date-time
          type: string
        digest:
          description: '`digest` names the holdings that a purge found.'
          type: string
        holdings:
          $ref: '#/components/schemas/git.Holdings'
        id:
          type: string
        key:
          description: '`key` tells apart entries that had the same id.'
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        missing:
          description: '`missing` marks an entry whose folder has gone from the trash.'
          type: boolean
        path:
          description: '`path` is the worktree''s place in the trash. Without it, only the builder''s record is kept.'
          type: string
        purging:
          description: '`purging` marks an entry whose purge began and did not finish.'
          type: boolean
        title:
          type: string
        unlinked:
          description: '`unlinked` marks a worktree that its repository no longer knows, since that was moved or cloned again.'
          type: boolean
        workspace:
          type: string
      required:
        - workspace
        - id
        - key
        - title
        - cleanedAt
        - bytes
        - holdings
      type: object
    cleanup.Listing:
      properties:
        bytes:
          type: integer
        trash:
          items:
            $ref: '#/components/schemas/cleanup.Entry'
          nullable: true
          type: array
      required:
        - trash
        - bytes
      type: object
    comment.Comment:
      properties:
        at:
          format: date-time
          type: string
        changed:
          type: boolean
        endLine:
          type: integer
        file:
          type: string
        line:
          description: '`line` and `endLine` are where its lines now are, from 1 on.'
          type: integer
        number:
          description: '`number` is its own among the builder''s.'
          type: integer
        quote:
          description: '`quote` is the lines as they were when it was written, and `changed` is true where they no longer stand so.'
          items:
            type: string
          nullable: true
          type: array
        removed:
          description: '`removed` is true for lines that the builder has deleted. Their numbers are those that they had.'
          type: boolean
        resolved:
          type: boolean
        sent:
          description: '`sent` is true once the agent has been given it.'
          type: boolean
        text:
          type: string
      required:
        - number
        - file
        - line
        - endLine
        - quote
        - text
        - at
      type: object
    comment.Listing:
      properties:
        comments:
          items:
            $ref: '#/components/schemas/comment.Comment'
          nullable: true
          type: array
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - comments
      type: object
    comment.Review:
      properties:
        base:
          description: '`base` is the branch that the patch is against. With no base it is the commit that the builder began at, or HEAD where only uncommitted work is shown.'
          type: string
        comments:
          items:
            $ref: '#/components/schemas/comment.Comment'
          nullable: true
          type: array
        cut:
          description: '`cut` is true where the patch was longer than git.MaxDiff.'
          type: boolean
        id:
          type: string
        looked:
          description: '`looked` names the state in which the user has last seen the work, for `since`.'
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        patch:
          type: string
        problem:
          description: '`problem` is why the marks cannot be read.'
          type: string
        texts:
          additionalProperties:
            type: string
          description: '`texts` has the files that were asked for, and those with comments.'
          nullable: true
          type: object
        viewed:
          additionalProperties:
            type: string
          description: '`viewed` has the version of each file that the user has marked as viewed.'
          nullable: true
          type: object
        workspace:
          type: string
      required:
        - workspace
        - id
        - base
        - patch
        - comments
        - viewed
        - texts
      type: object
    comment.Sent:
      properties:
        count:
          description: '`count` is how many the message has, and `left` how many did not fit into it.'
          type: integer
        held:
          description: '`held` is why the builder''s source keeps the message, to deliver later.'
          type: string
        id:
          type: string
        left:
          type: integer
        machine:
          description: '`machine` is empty for this one.'
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - count
      type: object
    config.Preset:
      properties:
        agent:
          description: '`agent`, `model` and `mode` are as the flags of `spawn` with those names.'
          type: string
        flags:
          description: '`flags` are further ones for the agent.'
          items:
            type: string
          nullable: true
          type: array
        mode:
          type: string
        model:
          type: string
      type: object
    doctor.Check:
      properties:
        detail:
          type: string
        fix:
          type: string
        name:
          type: string
        status:
          type: string
      required:
        - name
        - status
        - detail
      type: object
    doctor.Report:
      properties:
        checks:
          items:
            $ref: '#/components/schemas/doctor.Check'
          nullable: true
          type: array
        ok:
          type: boolean
      required:
        - ok
        - checks
      type: object
    environment.Catalog:
      properties:
        dev:
          items:
            $ref: '#/components/schemas/environment.Project'
          nullable: true
          type: array
        environments:
          items:
            $ref: '#/components/schemas/environment.Environment'
          nullable: true
          type: array
        problems:
          items:
            $ref: '#/components/schemas/environment.Problem'
          nullable: true
          type: array
        projects:
          items:
            $ref: '#/components/schemas/environment.Project'
          nullable: true
          type: array
        warnings:
          description: '`warnings` are of keys that were passed over.'
          items:
            type: string
          nullable: true
          type: array
      required:
        - environments
        - projects
        - dev
        - problems
      type: object
    environment.Changed:
      properties:
        path:
          type: string
        slug:
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
      required:
        - path
      type: object
    environment.Environment:
      properties:
        boundProjectCount:
          type: integer
        color:
          type: string
        description:
          type: string
        name:
          type: string
        path:
          type: string
        slug:
          type: string
        source:
          type: string
      required:
        - slug
        - name
        - path
        - source
        - boundProjectCount
        - color
      type: object
    environment.Problem:
      properties:
        file:
          type: string
        message:
          type: string
        path:
          description: '`path` is the open folder that it concerns, and `file` the file to correct.'
          type: string
      required:
        - path
        - file
        - message
      type: object
    environment.Project:
      properties:
        binding:
          description: '`binding` is the slug that its manifest names, and `environmentSlug` and `environmentPath` what that resolved to.'
          type: string
        environmentPath:
          type: string
        environmentSlug:
          type: string
        name:
          type: string
        path:
          type: string
        question:
          type: string
        status:
          type: string
      required:
        - name
        - path
      type: object
    finish.Choices:
      properties:
        base:
          description: '`base` is where the work lands. If it is empty, `noBase` says why, and one of `targets` must be chosen.'
          type: string
        branches:
          description: '`branches` have the builder''s work. The one that it is on is first.'
          items:
            type: string
          nullable: true
          type: array
        foreign:
          description: '`foreign` counts the commits that would land on `base`, though they are not the builder''s.'
          type: integer
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        noBase:
          type: string
        targets:
          items:
            type: string
          nullable: true
          type: array
        uncommitted:
          description: '`uncommitted` are the files that have to be committed first.'
          items:
            type: string
          nullable: true
          type: array
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - branches
        - targets
      type: object
    finish.Result:
      properties:
        base:
          type: string
        branch:
          type: string
        cleanup:
          $ref: '#/components/schemas/source.Cleanup'
        commit:
          description: '`commit` is the base''s new one. It is empty for a pull request, and where the base had the work already.'
          type: string
        dropped:
          items:
            $ref: '#/components/schemas/source.Cleanup'
          nullable: true
          type: array
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        method:
          type: string
        pullRequest:
          type: string
        rivals:
          description: '`rivals` are the other builders of its group that are left, and `dropped` those that were cleaned up.'
          items:
            $ref: '#/components/schemas/builder.Ref'
          nullable: true
          type: array
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - method
        - branch
        - base
      type: object
    finish.SeveralResult:
      properties:
        finished:
          description: '`finished` are in the order in which they have landed.'
          items:
            $ref: '#/components/schemas/finish.Result'
          nullable: true
          type: array
        left:
          items:
            $ref: '#/components/schemas/builder.Ref'
          nullable: true
          type: array
        stopped:
          description: '`stopped` says why `left` have not, if any are.'
          type: string
      required:
        - finished
        - left
      type: object
    finish.Swept:
      properties:
        cleaned:
          items:
            $ref: '#/components/schemas/source.Cleanup'
          nullable: true
          type: array
        kept:
          description: '`kept` says why each of the others stays.'
          items:
            type: string
          nullable: true
          type: array
      required:
        - cleaned
        - kept
      type: object
    finish.Undone:
      properties:
        base:
          type: string
        commit:
          description: '`commit` is where the base is again.'
          type: string
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        restored:
          description: '`restored` is true where the builder has come back from the trash.'
          type: boolean
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - base
        - commit
        - restored
      type: object
    gate.Outcome:
      properties:
        gate:
          type: string
        held:
          description: '`held` is why the builder''s source keeps the message, to deliver later.'
          type: string
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - gate
      type: object
    git.Contents:
      properties:
        bytes:
          type: integer
        commits:
          description: '`commits` counts those that the repository''s shared remote lacks.'
          type: integer
        staged:
          items:
            type: string
          nullable: true
          type: array
        unstaged:
          items:
            type: string
          nullable: true
          type: array
        untracked:
          items:
            type: string
          nullable: true
          type: array
      required:
        - commits
        - staged
        - unstaged
        - untracked
        - bytes
      type: object
    git.Holdings:
      properties:
        bytes:
          type: integer
        detached:
          description: '`detached` is true where no branch holds those commits.'
          type: boolean
        ignored:
          $ref: '#/components/schemas/git.Paths'
        nested:
          $ref: '#/components/schemas/git.Paths'
        other:
          description: '`other` words the rest, such as a rebase that is under way.'
          items:
            type: string
          nullable: true
          type: array
        stray:
          $ref: '#/components/schemas/git.Paths'
        submoduleCommits:
          description: '`submoduleCommits` counts commits and stashes that only this worktree''s submodules have.'
          type: integer
        uncommitted:
          $ref: '#/components/schemas/git.Paths'
        unpushed:
          description: '`unpushed` counts the commits that are on no remote and no other branch.'
          type: integer
        unreadable:
          description: '`unreadable` is why git could not say.'
          type: string
        untracked:
          $ref: '#/components/schemas/git.Paths'
      required:
        - uncommitted
        - untracked
        - ignored
        - unpushed
        - bytes
      type: object
    git.Paths:
      properties:
        count:
          type: integer
        first:
          items:
            type: string
          nullable: true
          type: array
      required:
        - count
      type: object
    handoff.Inbox:
      properties:
        incoming:
          items:
            $ref: '#/components/schemas/builder.Incoming'
          nullable: true
          type: array
        problems:
          items:
            $ref: '#/components/schemas/builder.RemoteFault'
          nullable: true
          type: array
      required:
        - incoming
        - problems
      type: object
    handoff.People:
      properties:
        names:
          items:
            type: string
          nullable: true
          type: array
        suggested:
          type: string
        user:
          description: '`user` is the user''s own name. If that is not set, `suggested` is a guess at it.'
          type: string
      required:
        - user
        - names
      type: object
    handoff.Preview:
      properties:
        command:
          description: '`command` has the program and the names of its flags, and none of their values.'
          items:
            type: string
          nullable: true
          type: array
        commits:
          items:
            type: string
          nullable: true
          type: array
        conversation:
          items:
            $ref: '#/components/schemas/agent.Turn'
          nullable: true
          type: array
        cut:
          type: boolean
        note:
          type: string
        patch:
          description: '`patch` is the commits and the uncommitted work, if that was asked for.'
          type: string
        task:
          type: string
        title:
          type: string
      type: object
    handoff.Result:
      properties:
        busy:
          description: '`busy` is why a dry run could not be sent now.'
          type: string
        contents:
          $ref: '#/components/schemas/git.Contents'
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        preview:
          $ref: '#/components/schemas/handoff.Preview'
        queued:
          type: boolean
        remote:
          description: '`remote` is the name of the one that it is pushed to.'
          type: string
        to:
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - to
        - remote
        - contents
      type: object
    handoff.Return:
      properties:
        ageFrom:
          description: '`ageFrom` is when its age counts from for recovery, where a later start or time with the machine off has put that after `lastActivity`.'
          format: date-time
          type: string
        agent:
          type: string
        architect:
          type: string
        asleep:
          description: '`asleep` marks a stopped builder that a message or an attach starts again.'
          type: boolean
        attention:
          $ref: '#/components/schemas/builder.Attention'
        background:
          description: '`background` marks an idle builder whose agent still runs a command.'
          type: boolean
        base:
          description: '`base` is the branch that its own began from, where that is known.'
          type: string
        branch:
          type: string
        continuesAt:
          description: '`continuesAt` is when it is to be told to carry on, since its usage limit is then reset.'
          format: date-time
          type: string
        conversationId:
          type: string
        conversations:
          description: '`conversations` are those to choose from, likeliest first, where `conversationId` is a guess.'
          items:
            $ref: '#/components/schemas/builder.Conversation'
          nullable: true
          type: array
        dark:
          description: '`dark` is why its source cannot be read, and `lastKnown` its status before that.'
          type: string
        detail:
          $ref: '#/components/schemas/builder.Detail'
        devFailure:
          description: '`devFailure` says why its dev server has ended by itself.'
          type: string
        devServer:
          description: '`devServer` is true while its dev server runs.'
          type: boolean
        elsewhere:
          description: '`elsewhere` is why Muster cannot show the builder''s terminal.'
          type: string
        ending:
          type: string
        from:
          description: '`from` is who had it. It is empty where only a queued handoff was called off.'
          type: string
        gate:
          type: string
        group:
          description: '`group` is the same for the builders that were given one task.'
          type: string
        handedOffTo:
          type: string
        handoff:
          $ref: '#/components/schemas/builder.Handoff'
        heldElsewhere:
          description: '`heldElsewhere` says how to take back its held messages, where Muster does not hold them.'
          type: string
        heldMessages:
          type: integer
        id:
          type: string
        inUsersTerminal:
          description: '`inUsersTerminal` marks an agent that the user started in a terminal of their own, which Muster can neither read nor type into.'
          type: boolean
        issueId:
          type: string
        issueTitle:
          type: string
        lastActivity:
          format: date-time
          type: string
        lastError:
          description: '`lastError` is why the latest revive failed.'
          type: string
        lastKnown:
          enum:
            - working
            - waiting
            - idle
            - stalled
            - stopped
            - unknown
            - ""
          type: string
        lastReply:
          type: string
        machine:
          type: string
        midTurn:
          description: '`midTurn` marks a builder that stopped before its turn was over.'
          type: boolean
        moving:
          type: boolean
        mustChoose:
          description: '`mustChoose` marks a guess too weak to act on without the user.'
          type: boolean
        needsFresh:
          description: '`needsFresh` marks a builder whose conversation is gone: it starts only if the user accepts a new one.'
          type: boolean
        needsVariable:
          description: '`needsVariable` says what it needs to start again, since a secret that an earlier release stored has been erased.'
          type: string
        notice:
          description: '`notice` is what the user should know before reviving it.'
          type: string
        outOfMemory:
          description: '`outOfMemory` marks a stopped builder that the system ended for lack of memory.'
          type: boolean
        phase:
          description: '`phase` and `gate` are Codev''s: the protocol''s phase, and the gate that waits.'
          type: string
        pid:
          type: integer
        port:
          description: '`port` is the first of its ten ports, which its commands get as PORT and MUSTER_PORT.'
          type: integer
        problem:
          description: '`problem` is why the builder cannot be read whole, or its status is unknown.'
          type: string
        protocol:
          type: string
        rebuildable:
          description: '`rebuildable` is true where a worktree that is missing has a checkpoint.'
          type: boolean
        role:
          type: string
        runsIn:
          description: '`runsIn` names that terminal. `moving` is true while the agent is to move into Muster at the end of its turn.'
          type: string
        salvaged:
          description: '`salvaged` is the id under which the trash has the worktree as it was, if it had to make way.'
          type: string
        sharedFolder:
          description: '`sharedFolder` marks a builder that has no worktree of its own.'
          type: boolean
        source:
          type: string
        status:
          enum:
            - working
            - waiting
            - idle
            - stalled
            - stopped
            - unknown
            - ""
          type: string
        title:
          type: string
        unlinked:
          description: '`unlinked` marks a worktree in which git fails, since its repository was moved or cloned again.'
          type: boolean
        unread:
          description: '`unread` marks a finished turn that the user has not acted on.'
          type: boolean
        unsupported:
          description: '`unsupported` is why the source cannot revive this builder.'
          type: string
        untrusted:
          description: '`untrusted` are a teammate''s files that an agent would load or run. Nothing starts in the worktree until the user trusts them.'
          items:
            type: string
          nullable: true
          type: array
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
        worktreeMissing:
          type: boolean
        worktreePath:
          type: string
      required:
        - id
        - machine
        - workspace
        - architect
        - source
        - agent
        - title
        - status
        - worktreePath
        - branch
        - role
        - protocol
      type: object
    handoff.Untrusted:
      properties:
        cut:
          type: boolean
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        patch:
          description: '`patch` is how they differ from the user''s own base.'
          type: string
        untrusted:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - untrusted
        - patch
      type: object
    headless.Step:
      properties:
        action:
          type: string
        command:
          description: '`command` is a shell command''s first line. It may hold what a file was given.'
          type: string
        failed:
          type: boolean
        path:
          type: string
      required:
        - action
      type: object
    headless.Usage:
      properties:
        costUsd:
          type: number
        inputTokens:
          type: integer
        outputTokens:
          type: integer
      type: object
    inspect.Changes:
      properties:
        base:
          description: '`base` is the branch that the patch is against. With no base it is the commit that the builder began at, or HEAD where only uncommitted work is shown.'
          type: string
        cut:
          description: '`cut` is true where the patch was longer than git.MaxDiff.'
          type: boolean
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        patch:
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - base
        - patch
      type: object
    inspect.Conversation:
      properties:
        turns:
          items:
            $ref: '#/components/schemas/inspect.Turn'
          nullable: true
          type: array
      required:
        - turns
      type: object
    inspect.Picture:
      properties:
        rows:
          items:
            items:
              $ref: '#/components/schemas/styled.Run'
            nullable: true
            type: array
          nullable: true
          type: array
      required:
        - rows
      type: object
    inspect.Recent:
      properties:
        more:
          description: '`more` is true where there may be earlier steps.'
          type: boolean
        steps:
          items:
            $ref: '#/components/schemas/inspect.Step'
          nullable: true
          type: array
      required:
        - steps
      type: object
    inspect.Screen:
      properties:
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        text:
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - text
      type: object
    inspect.Step:
      properties:
        at:
          format: date-time
          type: string
        change:
          type: string
        failed:
          type: boolean
        id:
          description: The rest is a call's. `change` is what it does to a file, and `output` the beginning of what it gave.
          type: string
        output:
          type: string
        pending:
          type: boolean
        role:
          type: string
        text:
          description: '`text` is the message, or what the call is about.'
          type: string
        tool:
          type: string
      required:
        - role
        - text
        - at
      type: object
    inspect.Turn:
      properties:
        at:
          format: date-time
          type: string
        role:
          type: string
        text:
          type: string
      required:
        - role
        - text
        - at
      type: object
    lifecycle.Delivery:
      properties:
        held:
          description: '`held` is why the builder''s source keeps the message, to deliver later.'
          type: string
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
      type: object
    lifecycle.Discarded:
      properties:
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        messages:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - messages
      type: object
    lifecycle.Group:
      properties:
        builders:
          items:
            $ref: '#/components/schemas/builder.Builder'
          nullable: true
          type: array
        warnings:
          items:
            type: string
          nullable: true
          type: array
      required:
        - builders
      type: object
    lifecycle.Idlers:
      properties:
        builders:
          items:
            $ref: '#/components/schemas/builder.Ref'
          nullable: true
          type: array
        memory:
          description: '`memory` is what their processes have resident, in bytes.'
          type: integer
      required:
        - builders
        - memory
      type: object
    lifecycle.Outcome:
      properties:
        ageFrom:
          description: '`ageFrom` is when its age counts from for recovery, where a later start or time with the machine off has put that after `lastActivity`.'
          format: date-time
          type: string
        agent:
          type: string
        architect:
          type: string
        asleep:
          description: '`asleep` marks a stopped builder that a message or an attach starts again.'
          type: boolean
        attention:
          $ref: '#/components/schemas/builder.Attention'
        background:
          description: '`background` marks an idle builder whose agent still runs a command.'
          type: boolean
        base:
          description: '`base` is the branch that its own began from, where that is known.'
          type: string
        branch:
          type: string
        continuesAt:
          description: '`continuesAt` is when it is to be told to carry on, since its usage limit is then reset.'
          format: date-time
          type: string
        conversationId:
          type: string
        conversations:
          description: '`conversations` are those to choose from, likeliest first, where `conversationId` is a guess.'
          items:
            $ref: '#/components/schemas/builder.Conversation'
          nullable: true
          type: array
        dark:
          description: '`dark` is why its source cannot be read, and `lastKnown` its status before that.'
          type: string
        detail:
          $ref: '#/components/schemas/builder.Detail'
        devFailure:
          description: '`devFailure` says why its dev server has ended by itself.'
          type: string
        devServer:
          description: '`devServer` is true while its dev server runs.'
          type: boolean
        elsewhere:
          description: '`elsewhere` is why Muster cannot show the builder''s terminal.'
          type: string
        ending:
          type: string
        gate:
          type: string
        group:
          description: '`group` is the same for the builders that were given one task.'
          type: string
        handedOffTo:
          type: string
        handoff:
          $ref: '#/components/schemas/builder.Handoff'
        heldElsewhere:
          description: '`heldElsewhere` says how to take back its held messages, where Muster does not hold them.'
          type: string
        heldMessages:
          type: integer
        id:
          type: string
        inUsersTerminal:
          description: '`inUsersTerminal` marks an agent that the user started in a terminal of their own, which Muster can neither read nor type into.'
          type: boolean
        issueId:
          type: string
        issueTitle:
          type: string
        lastActivity:
          format: date-time
          type: string
        lastError:
          description: '`lastError` is why the latest revive failed.'
          type: string
        lastKnown:
          enum:
            - working
            - waiting
            - idle
            - stalled
            - stopped
            - unknown
            - ""
          type: string
        lastReply:
          type: string
        machine:
          type: string
        midTurn:
          description: '`midTurn` marks a builder that stopped before its turn was over.'
          type: boolean
        moving:
          type: boolean
        mustChoose:
          description: '`mustChoose` marks a guess too weak to act on without the user.'
          type: boolean
        needsFresh:
          description: '`needsFresh` marks a builder whose conversation is gone: it starts only if the user accepts a new one.'
          type: boolean
        needsVariable:
          description: '`needsVariable` says what it needs to start again, since a secret that an earlier release stored has been erased.'
          type: string
        notice:
          description: '`notice` is what the user should know before reviving it.'
          type: string
        outOfMemory:
          description: '`outOfMemory` marks a stopped builder that the system ended for lack of memory.'
          type: boolean
        phase:
          description: '`phase` and `gate` are Codev''s: the protocol''s phase, and the gate that waits.'
          type: string
        pid:
          type: integer
        port:
          description: '`port` is the first of its ten ports, which its commands get as PORT and MUSTER_PORT.'
          type: integer
        problem:
          description: '`problem` is why the builder cannot be read whole, or its status is unknown.'
          type: string
        protocol:
          type: string
        rebuildable:
          description: '`rebuildable` is true where a worktree that is missing has a checkpoint.'
          type: boolean
        role:
          type: string
        runsIn:
          description: '`runsIn` names that terminal. `moving` is true while the agent is to move into Muster at the end of its turn.'
          type: string
        sharedFolder:
          description: '`sharedFolder` marks a builder that has no worktree of its own.'
          type: boolean
        source:
          type: string
        status:
          enum:
            - working
            - waiting
            - idle
            - stalled
            - stopped
            - unknown
            - ""
          type: string
        title:
          type: string
        unlinked:
          description: '`unlinked` marks a worktree in which git fails, since its repository was moved or cloned again.'
          type: boolean
        unread:
          description: '`unread` marks a finished turn that the user has not acted on.'
          type: boolean
        unsupported:
          description: '`unsupported` is why the source cannot revive this builder.'
          type: string
        untrusted:
          description: '`untrusted` are a teammate''s files that an agent would load or run. Nothing starts in the worktree until the user trusts them.'
          items:
            type: string
          nullable: true
          type: array
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
        worktreeMissing:
          type: boolean
        worktreePath:
          type: string
      required:
        - id
        - machine
        - workspace
        - architect
        - source
        - agent
        - title
        - status
        - worktreePath
        - branch
        - role
        - protocol
      type: object
    machine.Definition:
      properties:
        command:
          items:
            type: string
          nullable: true
          type: array
        name:
          type: string
        target:
          type: string
      required:
        - name
      type: object
    machine.Installed:
      properties:
        agents:
          items:
            type: string
          nullable: true
          type: array
        boot:
          type: string
        connecting:
          type: boolean
        dark:
          description: '`dark` is true while it cannot be reached, and `reason` says why. `connecting` marks a first try that has yet to end.'
          type: boolean
        fix:
          description: '`fix` is set where the user must act, and `reason` or `notice` then says how.'
          type: string
        host:
          description: The rest is its own word, as in a Snapshot.
          type: string
        name:
          type: string
        notice:
          description: '`notice` is what is amiss with a connection that works.'
          type: string
        path:
          type: string
        reason:
          type: string
        seenAt:
          format: date-time
          type: string
        since:
          description: '`since` is when it went dark, or was connected to. `seenAt` is when a dark one''s rows were true.'
          format: date-time
          type: string
        trash:
          type: string
        version:
          type: string
        via:
          description: '`via` is its SSH target, or its command.'
          type: string
        workspaces:
          items:
            type: string
          nullable: true
          type: array
      required:
        - name
        - dark
        - path
      type: object
    project.Commands:
      properties:
        check:
          items:
            type: string
          nullable: true
          type: array
        dev:
          items:
            type: string
          nullable: true
          type: array
        digest:
          description: '`digest` names this very text. It is empty where there are no commands.'
          type: string
        setup:
          items:
            type: string
          nullable: true
          type: array
        teardown:
          items:
            type: string
          nullable: true
          type: array
        trusted:
          type: boolean
        workspace:
          type: string
      required:
        - workspace
        - trusted
      type: object
    project.Result:
      properties:
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        output:
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - output
      type: object
    recovery.Recoverable:
      properties:
        ageDays:
          type: number
        conversations:
          items:
            $ref: '#/components/schemas/builder.Conversation'
          nullable: true
          type: array
        id:
          type: string
        issueId:
          type: string
        issueTitle:
          type: string
        lastError:
          type: string
        machine:
          description: '`machine` is there for this machine too, unlike the Ref''s.'
          type: string
        midTurn:
          type: boolean
        mustChoose:
          type: boolean
        needsFresh:
          type: boolean
        notice:
          type: string
        protocol:
          type: string
        source:
          type: string
        title:
          type: string
        workspace:
          type: string
        worktreePath:
          type: string
      required:
        - workspace
        - id
        - machine
        - source
        - protocol
        - worktreePath
        - ageDays
      type: object
    recovery.Results:
      properties:
        results:
          items:
            $ref: '#/components/schemas/builder.Revive'
          nullable: true
          type: array
      required:
        - results
      type: object
    relink.Result:
      properties:
        builders:
          description: '`builders` and `trash` are the ids of those that were relinked. `failed` says why each of the others was not.'
          items:
            type: string
          nullable: true
          type: array
        failed:
          items:
            type: string
          nullable: true
          type: array
        repository:
          type: string
        trash:
          items:
            type: string
          nullable: true
          type: array
        warnings:
          items:
            type: string
          nullable: true
          type: array
      required:
        - repository
        - builders
        - trash
        - failed
      type: object
    runs.Cleared:
      properties:
        removed:
          type: integer
      required:
        - removed
      type: object
    runs.Listing:
      properties:
        problems:
          description: '`problems` name the runs that cannot be read.'
          items:
            type: string
          nullable: true
          type: array
        runs:
          items:
            $ref: '#/components/schemas/builder.Run'
          nullable: true
          type: array
      required:
        - runs
      type: object
    runs.Stored:
      properties:
        base64:
          items:
            type: integer
          nullable: true
          type: array
        files:
          description: '`files` word each file with its count.'
          items:
            type: string
          nullable: true
          type: array
        id:
          type: string
        patch:
          type: string
      required:
        - id
        - patch
      type: object
    runs.Whole:
      properties:
        agent:
          type: string
        applied:
          description: '`applied` is true while the run''s patch is in the user''s files, as far as the history knows. `pending` marks a proposal that stays until the user applies or discards it. Only the history''s own actions fill these in.'
          type: boolean
        dir:
          description: '`dir` is the folder that it works in. Read it through Folder.'
          type: string
        durationMs:
          type: integer
        errors:
          items:
            type: string
          nullable: true
          type: array
        filesChanged:
          description: '`filesChanged` is true where the run has left the user''s files changed.'
          type: boolean
        goal:
          type: string
        id:
          type: string
        kept:
          description: '`kept` is a folder with what a proposal has made and its patch lacks, such as files that git ignores.'
          type: string
        log:
          description: '`log` is the latest steps.'
          items:
            $ref: '#/components/schemas/headless.Step'
          nullable: true
          type: array
        mode:
          type: string
        noPatch:
          type: string
        of:
          description: '`of` is the run whose patch this one applies or rolls back. It too is filled in by those.'
          type: string
        outcome:
          type: string
        patch:
          $ref: '#/components/schemas/builder.PatchStats'
        patchStored:
          description: '`patchStored` is true where the patch itself is kept. `noPatch` says why it is not, if there was one.'
          type: boolean
        pending:
          type: boolean
        startedAt:
          format: date-time
          type: string
        status:
          type: string
        steps:
          type: integer
        summary:
          type: string
        usage:
          $ref: '#/components/schemas/headless.Usage'
        workspace:
          type: string
      required:
        - id
        - agent
        - goal
        - mode
        - status
        - startedAt
        - workspace
        - durationMs
        - steps
      type: object
    service.Outcome:
      properties:
        enabled:
          type: boolean
        warnings:
          items:
            type: string
          nullable: true
          type: array
      required:
        - enabled
      type: object
    settings.Field:
      properties:
        group:
          type: string
        help:
          type: string
        key:
          type: string
        kind:
          type: string
        label:
          type: string
        value:
          type: string
      required:
        - key
        - group
        - label
        - help
        - kind
        - value
      type: object
    settings.Presets:
      properties:
        presets:
          additionalProperties:
            $ref: '#/components/schemas/config.Preset'
          nullable: true
          type: object
      required:
        - presets
      type: object
    settings.Sheet:
      properties:
        fields:
          items:
            $ref: '#/components/schemas/settings.Field'
          nullable: true
          type: array
        path:
          type: string
      required:
        - path
        - fields
      type: object
    source.Cleanup:
      properties:
        holdings:
          $ref: '#/components/schemas/git.Holdings'
        id:
          type: string
        inUseBy:
          description: '`inUseBy` names processes that work in the folder, and so bar its move.'
          items:
            type: string
          nullable: true
          type: array
        left:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        restorable:
          description: '`restorable` is true where the builder is in the trash afterwards.'
          type: boolean
        trashPath:
          description: '`trashPath` is where the worktree went. If it is empty, `left` says why it stays.'
          type: string
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
        worktreePath:
          type: string
      required:
        - workspace
        - id
        - worktreePath
        - restorable
      type: object
    source.Command:
      properties:
        argv:
          items:
            type: string
          nullable: true
          type: array
      required:
        - argv
      type: object
    styled.Run:
      properties:
        back:
          type: string
        bold:
          type: boolean
        dim:
          type: boolean
        fore:
          type: string
        inverse:
          type: boolean
        text:
          type: string
        underline:
          type: boolean
      required:
        - text
      type: object
    timeline.Finished:
      properties:
        builders:
          items:
            $ref: '#/components/schemas/timeline.Past'
          nullable: true
          type: array
      required:
        - builders
      type: object
    timeline.Match:
      properties:
        at:
          format: date-time
          type: string
        id:
          type: string
        in:
          type: string
        key:
          description: '`key` chooses an entry of the trash. Without it, that is looked in only if no builder has the id.'
          type: string
        kind:
          description: '`kind` is builder or run, and `in` is title, words or file.'
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        snippet:
          type: string
        state:
          description: '`state` is a builder''s status, how one that is over has ended, or a run''s status.'
          type: string
        title:
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - state
        - snippet
        - at
        - kind
        - in
      type: object
    timeline.Matches:
      properties:
        matches:
          items:
            $ref: '#/components/schemas/timeline.Match'
          nullable: true
          type: array
      required:
        - matches
      type: object
    timeline.Past:
      properties:
        agent:
          type: string
        at:
          format: date-time
          type: string
        ended:
          description: '`ended` is merged, pull-request, handed-off or dropped, or cleaned-up where nothing more was recorded.'
          type: string
        id:
          type: string
        key:
          description: '`key` chooses an entry of the trash. Without it, that is looked in only if no builder has the id.'
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        title:
          type: string
        workspace:
          type: string
      required:
        - workspace
        - id
        - title
        - agent
        - ended
        - at
      type: object
    timeline.Rewound:
      properties:
        files:
          description: '`files` are those that have changed.'
          items:
            type: string
          nullable: true
          type: array
        id:
          type: string
        machine:
          description: '`machine` is empty for this one.'
          type: string
        "n":
          type: integer
        undo:
          description: '`undo` is the checkpoint that has the worktree as it was before.'
          type: integer
        warnings:
          items:
            type: string
          nullable: true
          type: array
        workspace:
          type: string
      required:
        - workspace
        - id
        - "n"
        - undo
        - files
      type: object
    timeline.Turn:
      properties:
        at:
          format: date-time
          type: string
        began:
          description: '`began` is when the prompt was given, and `at` when the turn was over.'
          format: date-time
          type: string
        cause:
          description: '`cause` is spawn, turn, stop, before-rewind, rewind or fork.'
          type: string
        files:
          description: '`files` are those that it has changed, and `leftOut` those that its checkpoint lacks.'
          items:
            type: string
          nullable: true
          type: array
        leftOut:
          items:
            type: string
          nullable: true
          type: array
        "n":
          description: N is the checkpoint's number, or -1.
          type: integer
        prompt:
          type: string
        reply:
          type: string
        thinned:
          description: '`thinned` is true where the checkpoint has been dropped to save room.'
          type: boolean
      required:
        - "n"
        - began
        - at
        - prompt
        - files
      type: object
    timeline.Turns:
      properties:
        allBytes:
          type: integer
        budget:
          type: integer
        bytes:
          description: '`bytes` is what its checkpoints take, `allBytes` what those of all builders do, and `budget` what they may.'
          type: integer
        checkpoints:
          items:
            $ref: '#/components/schemas/timeline.Turn'
          nullable: true
          type: array
        "off":
          description: '`off` is true where the settings have no more made.'
          type: boolean
      required:
        - checkpoints
        - bytes
        - allBytes
        - budget
      type: object
    wire.Error:
      properties:
        code:
          enum:
            - busy
            - changed
            - failed
            - handed-off
            - invalid
            - no-worktree
            - not-found
            - nothing-to-do
            - other-machine
            - stopped
            - taken
            - unknown-action
            - unreachable
            - unreadable
            - unsupported
            - untrusted
          type: string
        error:
          type: string
      required:
        - error
      type: object
    wire.Event:
      properties:
        builder:
          $ref: '#/components/schemas/builder.Builder'
        id:
          type: string
        index:
          type: integer
        machine:
          $ref: '#/components/schemas/builder.Snapshot'
        machineName:
          description: '`machineName`, `workspace` and `id` name what was removed.'
          type: string
        more:
          description: '`more` says that the next event is part of the same change.'
          type: boolean
        plot:
          $ref: '#/components/schemas/builder.Plot'
        seq:
          type: integer
        snapshot:
          $ref: '#/components/schemas/builder.Snapshot'
        streamId:
          type: string
        type:
          type: string
        workspace:
          type: string
      required:
        - type
        - streamId
        - seq
      type: object
    workspace.Folder:
      properties:
        path:
          type: string
      required:
        - path
      type: object
  securitySchemes:
    key:
      description: What `muster api-key` prints. The private socket needs none.
      scheme: bearer
      type: http
