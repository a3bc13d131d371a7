openapi: 3.0.3
info:
  title: kubevet
  version: "1"
  description: |
    Kubernetes' own verdict on a manifest, with no cluster.

    A body is YAML or JSON whatever its Content-Type: one object, several documents, a List or a JSON array.
    A tar, tar.gz or zip archive is checked as a repository: its charts, overlays and GitOps trees are rendered.
    `multipart/form-data` carries several named files; leave out the parts that you do not use.
    Any body may be sent with `Content-Encoding: gzip`.

    An empty parameter counts as left out, apart from `steps`. An unknown one is refused.

    200 means that the input passed and 422 that it did not. Both carry the same report, so
    `curl --fail-with-body` gates a pipeline. Other failures are `application/problem+json`.
  license:
    name: Apache-2.0
    url: https://www.apache.org/licenses/LICENSE-2.0
servers:
  - url: http://127.0.0.1:8080
security:
  - {}
  - bearer: []
tags:
  - {name: Manifests, description: "Validate, explain and clean manifests."}
  - {name: Service, description: Facts about this server.}

# Each body's example is its schema's default, since Postman's import reads no `example` unless it is told to.
paths:
  /validate:
    post:
      tags: [Manifests]
      operationId: validate
      summary: Validate manifests, a chart or a repository
      description: Judges each object as a create on a default cluster, or as an update if a `previous` part has it. CRDs, Namespaces, LimitRanges, quotas and admission policies in the body apply to the other objects.
      parameters: &validateParameters
        - $ref: "#/components/parameters/kubernetesVersion"
        - $ref: "#/components/parameters/formatParameter"
        - $ref: "#/components/parameters/filename"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/podSecurity"
        - $ref: "#/components/parameters/failOnParameter"
        - $ref: "#/components/parameters/allowEmpty"
        - $ref: "#/components/parameters/ignoreRule"
        - $ref: "#/components/parameters/ignoreKind"
        - $ref: "#/components/parameters/ignorePath"
        - $ref: "#/components/parameters/applyParameter"
        - $ref: "#/components/parameters/onlyNew"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/set"
        - $ref: "#/components/parameters/release"
        - $ref: "#/components/parameters/rendered"
        - $ref: "#/components/parameters/wordingParameter"
        - $ref: "#/components/parameters/subresourceParameter"
      requestBody:
        required: true
        content:
          text/plain: &manifests
            schema:
              type: string
              default: |
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: web
                spec:
                  selector:
                    matchLabels: {app: web}
                  template:
                    metadata:
                      labels: {app: web}
                    spec:
                      containers:
                        - name: web
                          image: nginx:1.29
          application/yaml: *manifests
          multipart/form-data: &upload
            schema: {$ref: "#/components/schemas/Upload"}
          application/octet-stream: &archive
            schema: {$ref: "#/components/schemas/Archive"}
      responses: &reportResponses
        "200": {$ref: "#/components/responses/Passed"}
        "422": {$ref: "#/components/responses/Failed"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Busy"}
        default: {$ref: "#/components/responses/Problem"}

  /validate/pod:
    post:
      tags: [Manifests]
      operationId: validatePod
      summary: Validate Pods and workloads
      description: Other kinds are skipped. An object with neither `apiVersion` nor `kind` is taken as a Pod.
      parameters: *validateParameters
      requestBody:
        required: true
        content:
          application/json: &pod
            schema:
              allOf: [$ref: "#/components/schemas/Object"]
              default:
                apiVersion: v1
                kind: Pod
                metadata: {name: web}
                spec:
                  containers:
                    - name: web
                      image: nginx:1.29
                      resources:
                        requests: {cpu: 250m, memory: 128Mi}
                        limits: {cpu: "1", memory: 128Mi}
          application/yaml: *manifests
          multipart/form-data: *upload
      responses: *reportResponses

  /validate/vpa:
    post:
      tags: [Manifests]
      operationId: validateVPA
      summary: Validate VerticalPodAutoscalers
      description: Other objects serve as context and are skipped. An object with neither `apiVersion` nor `kind` is taken as a VerticalPodAutoscaler. Results carry `vpa`.
      parameters: *validateParameters
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [$ref: "#/components/schemas/Object"]
              default:
                apiVersion: autoscaling.k8s.io/v1
                kind: VerticalPodAutoscaler
                metadata: {name: web}
                spec:
                  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
                  updatePolicy: {updateMode: Recreate}
                  resourcePolicy:
                    containerPolicies:
                      - containerName: web
                        minAllowed: {cpu: 100m, memory: 64Mi}
                        maxAllowed: {cpu: "2", memory: 1Gi}
          application/yaml:
            schema:
              type: string
              default: |
                apiVersion: autoscaling.k8s.io/v1
                kind: VerticalPodAutoscaler
                metadata:
                  name: web
                spec:
                  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
                  updatePolicy: {updateMode: Recreate}
          multipart/form-data: *upload
      responses: *reportResponses

  /validate/update:
    post:
      tags: [Manifests]
      operationId: validateUpdate
      summary: Validate a change to existing objects
      description: Objects are matched by kind, namespace and name, and merged as `kubectl apply` merges them. One with no match in `previous` is judged as a create. To send files, choose `multipart/form-data`.
      parameters:
        - $ref: "#/components/parameters/subresourceParameter"
        - $ref: "#/components/parameters/kubernetesVersion"
        - $ref: "#/components/parameters/formatParameter"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/podSecurity"
        - $ref: "#/components/parameters/failOnParameter"
        - $ref: "#/components/parameters/allowEmpty"
        - $ref: "#/components/parameters/ignoreRule"
        - $ref: "#/components/parameters/ignoreKind"
        - $ref: "#/components/parameters/ignorePath"
        - $ref: "#/components/parameters/applyParameter"
        - $ref: "#/components/parameters/onlyNew"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/set"
        - $ref: "#/components/parameters/release"
        - $ref: "#/components/parameters/rendered"
        - $ref: "#/components/parameters/wordingParameter"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Update"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/UpdateUpload"}
      responses: *reportResponses

  /validate/log-options:
    post:
      tags: [Manifests]
      operationId: validateLogOptions
      summary: Validate PodLogOptions
      description: "`apiVersion` and `kind` may be left out."
      parameters: *validateParameters
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [$ref: "#/components/schemas/Object"]
              default: {container: web, tailLines: 100, sinceSeconds: 3600}
          application/yaml:
            schema:
              type: string
              default: |
                container: web
                tailLines: 100
          multipart/form-data: *upload
      responses: *reportResponses

  /qos:
    post:
      tags: [Manifests]
      operationId: qos
      summary: Explain the QoS class of Pods and workloads
      description: Results carry `qosClass`, `reasons` and `qos`. A pod whose resources are invalid gets those errors instead. An object with neither `apiVersion` nor `kind` is taken as a Pod.
      parameters:
        - $ref: "#/components/parameters/require"
        - $ref: "#/components/parameters/nodeMemory"
        - $ref: "#/components/parameters/kubernetesVersion"
        - $ref: "#/components/parameters/formatParameter"
        - $ref: "#/components/parameters/filename"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/allowEmpty"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/set"
        - $ref: "#/components/parameters/release"
        - $ref: "#/components/parameters/rendered"
        - $ref: "#/components/parameters/wordingParameter"
      requestBody:
        required: true
        content:
          application/json: *pod
          application/yaml: *manifests
          multipart/form-data: *upload
          application/octet-stream: *archive
      responses: *reportResponses

  /sanitize:
    post:
      tags: [Manifests]
      operationId: sanitize
      summary: Clean manifests
      description: "Comments, key order and quoting survive, and JSON stays JSON. With `Accept: application/yaml`, a 200 is the bare manifests."
      parameters:
        - $ref: "#/components/parameters/steps"
        - $ref: "#/components/parameters/diff"
        - $ref: "#/components/parameters/kubernetesVersion"
        - $ref: "#/components/parameters/filename"
        - $ref: "#/components/parameters/wordingParameter"
      requestBody:
        required: true
        content:
          text/plain: &export
            schema:
              type: string
              default: |
                apiVersion: v1
                kind: Service
                metadata:
                  name: web
                  resourceVersion: "4711"
                spec:
                  clusterIP: 10.96.14.7
                  ports:
                    - port: 80
                status:
                  loadBalancer: {}
          application/yaml: *export
          multipart/form-data:
            schema: {$ref: "#/components/schemas/SanitizeUpload"}
      responses:
        "200":
          description: Every document was read. `skipped` lists those that are no manifests, and were not looked at.
          headers:
            Kubevet-Skipped:
              description: With bare manifests, the number of documents that were not looked at, if there are any.
              schema: {type: integer}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Sanitized"}
            application/yaml:
              schema: {$ref: "#/components/schemas/Manifests"}
        "422":
          description: A document could not be read or edited. It is left as it was, and `errors` says why.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Sanitized"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "503": {$ref: "#/components/responses/Busy"}
        default: {$ref: "#/components/responses/Problem"}

  /rules:
    get:
      tags: [Service]
      operationId: rules
      summary: List the rules
      security: []
      responses:
        "200":
          description: Every rule that a finding can name.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/Rule"}

  /version:
    get:
      tags: [Service]
      operationId: version
      summary: Show the build and the Kubernetes versions
      security: []
      responses:
        "200":
          description: The versions.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Version"}

  /healthz:
    get:
      tags: [Service]
      operationId: health
      summary: Liveness
      security: []
      responses:
        "200": {$ref: "#/components/responses/Text"}

  /readyz:
    get:
      tags: [Service]
      operationId: ready
      summary: Readiness
      description: 503 once the server has been told to stop.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Text"}
        "503": {$ref: "#/components/responses/Busy"}

  /metrics:
    get:
      tags: [Service]
      operationId: metrics
      summary: Prometheus metrics
      security: []
      responses:
        "200": {$ref: "#/components/responses/Text"}

  /openapi.yaml:
    get:
      tags: [Service]
      operationId: contract
      summary: This contract
      security: []
      responses:
        "200":
          description: The OpenAPI document.
          content:
            application/yaml:
              schema: {type: string}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: Needed only when the server was started with `--token-file`.

  # Postman sends every optional parameter, and makes up a value for one that has no default. So each has one that changes nothing.
  parameters:
    kubernetesVersion:
      name: kubernetesVersion
      in: query
      description: The version to judge by, such as `1.36` or `v1.36.2`. Several, with commas between, are compared. `/version` lists them, and gives the default.
      schema: &text {type: string, default: ""}
    formatParameter:
      name: format
      in: query
      description: The form of the report.
      schema: {$ref: "#/components/schemas/Format"}
    filename:
      name: filename
      in: query
      description: The name that the report gives a body that is not multipart.
      schema: {type: string, default: body, maxLength: 1024}
    namespace:
      name: namespace
      in: query
      description: The namespace of objects that name none. Without it, that is `default`.
      schema: *text
    podSecurity:
      name: podSecurity
      in: query
      description: A Pod Security level to enforce in every namespace, beside the namespaces' own labels.
      schema: {$ref: "#/components/schemas/PodSecurityLevel"}
    failOnParameter:
      name: failOn
      in: query
      explode: false
      description: What fails the input, comma-separated. Errors always do.
      schema:
        type: array
        items: {$ref: "#/components/schemas/FailOn"}
        default: [error]
    allowEmpty:
      name: allowEmpty
      in: query
      description: Pass an input in which there is nothing to check.
      schema: &switch {type: boolean, default: false}
    ignoreRule:
      name: ignoreRule
      in: query
      description: A rule whose findings are dropped. May be repeated.
      schema: &strings
        type: array
        items: {type: string}
        default: []
    ignoreKind:
      name: ignoreKind
      in: query
      description: A kind to ignore, as `Kind` or `group/version/Kind`. May be repeated.
      schema: *strings
    ignorePath:
      name: ignorePath
      in: query
      description: A glob of file names, folders or Helm templates to ignore. May be repeated.
      schema: *strings
    applyParameter:
      name: apply
      in: query
      description: How the objects are sent, where no Flux or Argo CD object says so. With `any`, what only some ways refuse is a warning.
      schema: {$ref: "#/components/schemas/ApplyWay"}
    onlyNew:
      name: onlyNew
      in: query
      description: Leave out the findings that `previous` has too, and count them in the summary.
      schema: *switch
    path:
      name: path
      in: query
      description: A folder or file of an archive to check, in place of all of it. Rendering may still read the rest. May be repeated.
      schema: *strings
    exclude:
      name: exclude
      in: query
      description: A glob of an archive's files and folders to leave out. May be repeated.
      schema: *strings
    set:
      name: set
      in: query
      description: A value for the chart that is sent, as `key=value` in the syntax of `helm --set`. May be repeated.
      schema: *strings
    release:
      name: release
      in: query
      description: The release name for the chart that is sent.
      schema: *text
    rendered:
      name: rendered
      in: query
      description: Add each rendered object's text to its result, with Secret values masked.
      schema: *switch
    wordingParameter:
      name: wording
      in: query
      description: Whose names the hints use for options. `cli` names flags, and `page` the web page's controls.
      schema: {$ref: "#/components/schemas/Wording"}
    subresourceParameter:
      name: subresource
      in: query
      description: Judge an update of this subresource. `none` is the object itself.
      schema: {$ref: "#/components/schemas/Subresource"}
    require:
      name: require
      in: query
      description: The lowest class that passes.
      schema: {type: string, enum: &classes [Guaranteed, Burstable, BestEffort], default: BestEffort, x-go-type: QoSClass}
    nodeMemory:
      name: nodeMemory
      in: query
      description: The node's memory, such as `16Gi`. The OOM score of a Burstable container depends on it.
      schema: *text
    steps:
      name: steps
      in: query
      explode: false
      description: The steps to run, comma-separated. An empty list is refused.
      schema:
        type: array
        items: {$ref: "#/components/schemas/Step"}
        default: [tpu, affinity, export]
    diff:
      name: diff
      in: query
      description: Add a unified diff, with Secret values masked.
      schema: *switch

  responses:
    Passed:
      description: The input passed.
      content: &reportContent
        application/json:
          schema: {$ref: "#/components/schemas/Report"}
        application/sarif+json:
          schema: {type: object, description: "`format=sarif`: SARIF 2.1.0."}
        application/xml:
          schema: {type: string, description: "`format=junit`."}
        application/vnd.codeclimate+json:
          schema: {type: array, items: {type: object}, description: "`format=gitlab`: a GitLab Code Quality report."}
        text/plain:
          schema: {type: string, description: "`format=text` and `format=github`."}
        text/markdown:
          schema: {type: string, description: "`format=markdown`: for a job summary or a comment."}
    Failed:
      description: The input did not pass.
      content: *reportContent
    BadRequest:
      description: An empty body, a bad parameter, a damaged archive, or a Kubernetes version that the server does not offer.
      content: &problemContent
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized:
      description: The server wants a bearer token.
      content: *problemContent
    TooLarge:
      description: The body is too large, unpacks too large, or holds too many files or documents.
      content: *problemContent
    Busy:
      description: The server is busy or stopping, or the request ran out of time.
      headers:
        Retry-After:
          description: Seconds to wait.
          schema: {type: integer}
      content: *problemContent
    Problem:
      description: Any other failure.
      content: *problemContent
    Text:
      description: Plain text.
      content:
        text/plain:
          schema: {type: string}

  schemas:
    Manifests:
      type: string
      description: YAML or JSON text.
    Object:
      type: object
      description: One Kubernetes object, or a List.
      additionalProperties: true
    Archive:
      type: string
      format: binary
      description: A tar, tar.gz or zip of a repository, or a packaged chart.
    Upload:
      type: object
      description: Each part may be repeated.
      properties:
        file:
          type: array
          description: Files to check, or one archive. A part's filename is its name in the report.
          items: &binary {type: string, format: binary}
          default: []
        tree: &treeParts
          type: array
          description: The files of a repository, in place of an archive. A part's filename is its path.
          items: *binary
          default: []
        context: &contextParts
          type: array
          description: Files of objects that exist in the cluster, or one archive. They apply to the others and are not reported.
          items: *binary
          default: []
        previous:
          type: array
          description: Files of the objects as they are now, or one archive. An object that has a match there is judged as an update.
          items: *binary
          default: []
        values: &valuesParts
          type: array
          description: Values files for the chart that is sent. A later one wins.
          items: *binary
          default: []
        skipped: &skippedParts
          type: array
          description: Files that the caller left out. A part holds the reason, and is reported as skipped.
          items: *binary
          default: []
        layout: &layoutPart
          type: string
          format: binary
          description: JSON in which `kubevet validate --server` says how its user named the paths in its archives. Other clients need none.
    Update:
      type: object
      description: The report names each side by its key, and counts its lines from where its value starts.
      required: [previous, current]
      additionalProperties: false
      properties:
        previous: {$ref: "#/components/schemas/Object"}
        current: {$ref: "#/components/schemas/Object"}
      default:
        previous: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {mode: blue}}
        current: {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {mode: green}}
    UpdateUpload:
      type: object
      description: Each part may be repeated, and may be text in place of a file.
      required: [previous, current]
      properties:
        previous:
          type: string
          format: binary
          description: The objects as they are, from git or from `kubectl get`, or one archive.
        current:
          type: string
          format: binary
          description: The objects as they are to be applied, or one archive.
        tree: *treeParts
        context: *contextParts
        values: *valuesParts
        skipped: *skippedParts
        layout: *layoutPart
    SanitizeUpload:
      type: object
      required: [file]
      properties:
        file: {type: string, format: binary, description: "One file, which may hold many documents."}

    Format: {type: string, enum: [json, text, sarif, junit, github, gitlab, markdown], default: json}
    ApplyWay: {type: string, enum: [any, create, client, server], default: any}
    Wording: {type: string, enum: [http, cli, page], default: http}
    SkipCode:
      type: string
      description: More may be added.
      enum: [no-schema, not-pulled, needs-values, unknown-value, template, unused, not-a-manifest, encrypted, unsupported, other-kind, ignored, old-errors, removed]
    Role: {type: string, enum: [template, helper, values, base, overlay, variable, other-field, other-object]}
    PodSecurityLevel: {type: string, enum: [privileged, baseline, restricted], default: privileged}
    FailOn: {type: string, enum: [error, warning, skipped]}
    Subresource: {type: string, enum: [none, status, resize], default: none}
    QoSClass: {type: string, enum: *classes}
    Step: {type: string, enum: [tpu, gke-tpu, affinity, export, defaults]}
    Status: {type: string, enum: [valid, invalid, unreadable, skipped]}
    Severity: {type: string, enum: [error, warning]}
    ContainerRole: {type: string, enum: [container, init, sidecar]}
    Action: {type: string, enum: [remove, add]}

    Report:
      type: object
      required: [valid, passed, kubernetesVersion, summary, results]
      properties:
        valid: {x-order: 1, type: boolean, description: "At least one object was checked, and none is invalid or unreadable."}
        passed: {x-order: 2, type: boolean, description: "Gate a pipeline on this, as the status code does. It differs from `valid` only under `failOn`, `allowEmpty` or `onlyNew`."}
        kubernetesVersion: {x-order: 3, type: string, description: "The version that was judged by, or several with commas between.", example: "1.37"}
        summary:
          x-order: 4
          allOf: [$ref: "#/components/schemas/Summary"]
        results:
          x-order: 5
          type: array
          description: In the input's order.
          items: {$ref: "#/components/schemas/Result"}
        failure: {x-order: 6, type: string, description: "Why the input did not pass, if it has no errors."}
        versions: {x-order: 7, type: array, items: {$ref: "#/components/schemas/VersionSummary"}, description: "If several were asked for: each version, the oldest first."}
        resolved: {x-order: 8, type: array, items: {$ref: "#/components/schemas/Resolved"}, description: What each version range or branch of a remote source came to.}
        qosTotals: {x-order: 9, type: array, items: {$ref: "#/components/schemas/QoSTotal"}}
    VersionSummary:
      type: object
      required: [kubernetesVersion, passed, summary, breaks]
      properties:
        kubernetesVersion: {x-order: 1, type: string}
        passed: {x-order: 2, type: boolean}
        breaks: {x-order: 3, type: integer, description: "The results that have an error here, which they do not have on the oldest version."}
        summary:
          x-order: 4
          allOf: [$ref: "#/components/schemas/Summary"]
    Resolved:
      type: object
      required: [source, version]
      properties:
        source: {type: string}
        version: {type: string}
    Summary:
      type: object
      required: [objects, valid, invalid, unreadable, skipped, errors, warnings, ignored]
      properties:
        objects: {x-order: 1, type: integer, description: The number of results.}
        valid: {x-order: 2, type: integer}
        invalid: {x-order: 3, type: integer}
        unreadable: {x-order: 4, type: integer}
        skipped: {x-order: 5, type: integer}
        errors: {x-order: 6, type: integer}
        warnings: {x-order: 7, type: integer}
        ignored: {x-order: 8, type: integer, description: Findings dropped by an ignore setting or annotation.}
        units: {x-order: 9, type: integer, description: "The charts, overlays and GitOps objects that were rendered. An object that several share counts once for each."}
        skippedBy: {x-order: 10, type: object, additionalProperties: {type: integer}, description: "The skipped results, by their `skip` code."}
        old: {x-order: 11, type: integer, description: Findings left out by `onlyNew`.}
        unchanged: {x-order: 12, type: integer, description: "Charts and overlays that `onlyNew` did not need to render."}
    Result:
      type: object
      required: [source, line, apiVersion, kind, namespace, name, status, errors, warnings]
      properties:
        unit: {x-order: 0, type: string, description: "What deploys the object, such as an overlay or a chart with one values file. Left out for a plain manifest.", example: overlays/prod}
        source: {x-order: 1, type: string, description: "The file in which the object is written: its manifest, base or template."}
        template: {x-order: 2, type: string, description: "The Helm template, from the document's `# Source:` line."}
        line: {x-order: 3, type: integer, description: Where the object starts.}
        apiVersion: {x-order: 4, type: string}
        kind: {x-order: 5, type: string}
        namespace: {x-order: 6, type: string, description: As written.}
        name: {x-order: 7, type: string, description: "`metadata.name`, or else `generateName`."}
        status:
          x-order: 8
          allOf: [$ref: "#/components/schemas/Status"]
        skip:
          x-order: 9
          allOf: [$ref: "#/components/schemas/SkipCode"]
        reason: {x-order: 10, type: string, description: Why the object was skipped.}
        hint: {x-order: 11, type: string, description: How to get a skipped object checked.}
        ignored: {x-order: 12, type: boolean, description: "Its being skipped is no gap in the check, so `failOn=skipped` lets it pass."}
        update: {x-order: 13, type: boolean, description: It was judged as an update of its previous version.}
        versions: {x-order: 14, type: array, items: {type: string}, description: "The Kubernetes versions that it was judged by, if those are not the report's."}
        errors: {x-order: 15, type: array, items: {$ref: "#/components/schemas/Finding"}}
        warnings: {x-order: 16, type: array, items: {$ref: "#/components/schemas/Finding"}}
        rendered: {type: string, description: "With `rendered=true`: the object as its unit renders it."}
        omitted: {x-order: 17, type: integer, description: "Findings that are not listed, past the limit for one object or for the report."}
        qosClass: {$ref: "#/components/schemas/QoSClass"}
        reasons: {type: array, items: {type: string}, description: Why the pod has its QoS class.}
        qos:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/QoS"]
        vpa: {type: array, items: {$ref: "#/components/schemas/VPARange"}, description: A VerticalPodAutoscaler's bounds and recommendation.}
    Finding:
      type: object
      required: [rule, field, message, source, line, column, endColumn]
      properties:
        rule: {x-order: 1, type: string, description: An id from `/rules`., example: apiserver}
        type: {x-order: 2, type: string, description: The API server's error type., example: FieldValueInvalid}
        field: {x-order: 3, type: string, description: The API server's field path. Empty for the whole object., example: spec.replicas}
        message: {x-order: 4, type: string, example: "Invalid value: -1: must be greater than or equal to 0"}
        explanation: {x-order: 5, type: string, description: "The message in plainer words, where Kubernetes' own are hard to read."}
        source: {x-order: 6, type: string, description: "The file to edit, which need not be the result's."}
        line: {x-order: 7, type: integer, description: "From 1. LF, CRLF and CR each end a line."}
        column: {x-order: 8, type: integer, description: "From 1, in Unicode code points."}
        endColumn: {x-order: 9, type: integer, description: "The column after the marked text, on the same line."}
        hint: {x-order: 10, type: string}
        related: {type: array, items: {$ref: "#/components/schemas/Related"}}
        versions: {type: array, items: {type: string}, description: "If several versions were asked for, and only some have the finding: those."}
        excerpt:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/Excerpt"]
        fix:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/Fix"]
    Related:
      type: object
      description: A further place that bears on a finding.
      required: [role, source, line, column, endColumn]
      properties:
        role:
          x-order: 1
          allOf: [$ref: "#/components/schemas/Role"]
        source: {x-order: 2, type: string}
        line: {x-order: 3, type: integer}
        column: {x-order: 4, type: integer}
        endColumn: {x-order: 5, type: integer}
    Excerpt:
      type: object
      description: The source line, split around the marked text. A long line is cut, and Secret values are masked.
      required: [before, marked, after]
      properties:
        before: {x-order: 1, type: string}
        marked: {x-order: 2, type: string}
        after: {x-order: 3, type: string}
    Fix:
      type: object
      description: The one safe way to mend a finding.
      required: [description, edits]
      properties:
        description: {type: string}
        edits: {type: array, items: {$ref: "#/components/schemas/Edit"}, description: "In order, in the finding's `source` as it was sent."}
    Edit:
      type: object
      description: Replaces the text from `column` up to `endColumn`.
      required: [line, column, endColumn, text]
      properties:
        line: {x-order: 1, type: integer}
        column: {x-order: 2, type: integer}
        endColumn: {x-order: 3, type: integer}
        text: {x-order: 4, type: string}

    QoS:
      type: object
      required: [podLevel, pods, containers, effective, toGuaranteed]
      properties:
        pods: {type: integer, description: "How many such pods would run at once. A DaemonSet counts as one."}
        recommendation:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/Recommendation"]
        podLevel: {type: boolean, description: "`spec.resources` decided the class, not the containers."}
        containers: {type: array, items: {$ref: "#/components/schemas/ContainerQoS"}}
        effective: {$ref: "#/components/schemas/Resources"}
        toGuaranteed: {type: array, items: {$ref: "#/components/schemas/QoSChange"}, description: The smallest change that makes the pod Guaranteed.}
        storedClass: {$ref: "#/components/schemas/QoSClass"}
    Recommendation:
      type: object
      description: A VerticalPodAutoscaler at hand has targets for the pod. Each container has its own in `target`.
      required: [name, source, line, qosClass]
      properties:
        name: {type: string}
        source: {type: string}
        line: {type: integer}
        qosClass: {$ref: "#/components/schemas/QoSClass"}
    QoSTotal:
      type: object
      description: All pods of one class. A limit is left out when one of them has none.
      required: [qosClass, pods, resources]
      properties:
        qosClass: {$ref: "#/components/schemas/QoSClass"}
        pods: {type: integer}
        resources: {$ref: "#/components/schemas/Resources"}
    ContainerQoS:
      type: object
      required: [name, role, resources, reasons]
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/ContainerRole"}
        resources: {$ref: "#/components/schemas/Resources"}
        reasons: {type: array, items: {type: string}, description: What keeps this container from being Guaranteed.}
        target: {type: object, additionalProperties: {$ref: "#/components/schemas/Amount"}, description: The requests that a VerticalPodAutoscaler recommends.}
        oomScoreAdj: {type: integer, x-go-type-skip-optional-pointer: false, description: Left out for a Burstable pod without `nodeMemory`.}
    Resources:
      type: object
      description: After defaulting. A pod's effective limit is left out when one of its containers has none.
      required: [requests, limits]
      properties:
        requests: &amounts
          type: object
          additionalProperties: {$ref: "#/components/schemas/Amount"}
        limits: *amounts
    Amount:
      type: object
      required: [quantity, value]
      properties:
        quantity: {type: string, example: 500m}
        value: {type: number, format: double, description: In cores or bytes., example: 0.5}
    QoSChange:
      type: object
      required: [field, description]
      properties:
        field: {type: string}
        value: {type: string, description: The value to set. Left out when the author has to choose one.}
        description: {type: string}
    VPARange:
      type: object
      description: One resource of one container.
      required: [container, resource, amounts]
      properties:
        container: {type: string}
        resource: {type: string}
        amounts:
          type: object
          description: Those of `minAllowed`, `maxAllowed`, `lowerBound`, `target`, `upperBound` and `uncappedTarget` that are set.
          additionalProperties: {$ref: "#/components/schemas/Amount"}

    Sanitized:
      type: object
      required: [manifest, objects, changes, warnings, errors, skipped]
      properties:
        manifest: {x-order: 1, type: string}
        changes: {x-order: 2, type: array, items: {$ref: "#/components/schemas/Change"}}
        warnings: {x-order: 3, type: array, items: {$ref: "#/components/schemas/Finding"}}
        errors: {x-order: 4, type: array, items: {$ref: "#/components/schemas/Finding"}}
        objects: {x-order: 5, type: integer, description: The objects that were looked at.}
        skipped: {x-order: 6, type: array, items: {$ref: "#/components/schemas/Skipped"}, description: "The documents that were not looked at, and stay as they are."}
        diff: {x-order: 7, type: string}
    Skipped:
      type: object
      required: [line, skip, reason]
      properties:
        line: {type: integer}
        skip: {$ref: "#/components/schemas/SkipCode"}
        reason: {type: string}
    Change:
      type: object
      required: [step, action, kind, name, field, line, reason]
      properties:
        step: {$ref: "#/components/schemas/Step"}
        action: {$ref: "#/components/schemas/Action"}
        kind: {type: string}
        name: {type: string}
        field: {type: string}
        line: {type: integer, description: In the text that was sent.}
        reason: {type: string}

    Rule:
      type: object
      required: [id, severity, summary, help]
      properties:
        id: {x-order: 1, type: string}
        severity: {$ref: "#/components/schemas/Severity"}
        summary: {type: string}
        help: {type: string}
    Version:
      type: object
      required: [version, kubernetesVersion, kubernetesVersions, kubernetesLibrary, podSecurity, maxBodyBytes]
      properties:
        version: {type: string, description: kubevet's own.}
        kubernetesVersion: {type: string, description: "The version that manifests are judged by, unless a request names another."}
        kubernetesVersions: {type: array, items: {type: string}, description: "Those that a request may name, the oldest first."}
        podSecurity: {$ref: "#/components/schemas/PodSecurityLevel"}
        kubernetesLibrary: {type: string, description: The release whose code is linked.}
        maxBodyBytes: {type: integer, format: int64}
    Problem:
      type: object
      description: RFC 9457.
      required: [title, status, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        requestId: {type: string}
