openapi: 3.0.3
info:
  title: kubevet
  version: "1"
  description: |
    Kubernetes' own verdict on a manifest, with no cluster.

    A body is YAML or JSON whatever its Content-Type: one object, several documents, a List or a JSON array.
    `multipart/form-data` carries several named files. Any body may be sent with `Content-Encoding: gzip`.

    An empty parameter counts as left out, and an unknown one is refused.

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

paths:
  /validate:
    post:
      tags: [Manifests]
      operationId: validate
      summary: Validate any manifests
      description: Judges each object as a create on a default cluster. CRDs, Namespaces, LimitRanges, quotas and admission policies in the body apply to the other objects.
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
      requestBody:
        required: true
        content:
          text/plain:
            schema: {$ref: "#/components/schemas/Manifests"}
            example: |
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
          application/yaml: &manifests
            schema: {$ref: "#/components/schemas/Manifests"}
          multipart/form-data: &upload
            schema: {$ref: "#/components/schemas/Upload"}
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
      requestBody: &podBody
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Object"}
            example:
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
            schema: {$ref: "#/components/schemas/Object"}
            example:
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
          application/yaml: *manifests
          multipart/form-data: *upload
      responses: *reportResponses

  /validate/update:
    post:
      tags: [Manifests]
      operationId: validateUpdate
      summary: Validate a change to existing objects
      description: Objects are matched by kind, namespace and name, and merged as `kubectl apply` merges them. One with no match in `previous` is judged as a create.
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
      requestBody:
        required: true
        content:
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
            schema: {$ref: "#/components/schemas/Object"}
            example: {container: web, tailLines: 100, sinceSeconds: 3600}
          application/yaml: *manifests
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
      requestBody: *podBody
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
      requestBody:
        required: true
        content:
          text/plain:
            schema: {$ref: "#/components/schemas/Manifests"}
            example: |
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
          application/yaml: *manifests
          multipart/form-data: *upload
      responses:
        "200":
          description: Every document was read.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Sanitized"}
            application/yaml: *manifests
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
      summary: Show the build and the target Kubernetes version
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

  # Postman sends every optional parameter, so each example is a value that changes nothing.
  parameters:
    kubernetesVersion:
      name: kubernetesVersion
      in: query
      description: The version that the caller expects, such as `1.37` or `v1.37.2`. Any other than the server's target is refused with 400.
      schema: {type: string}
      example: "1.37"
    formatParameter:
      name: format
      in: query
      description: The form of the report.
      schema: {$ref: "#/components/schemas/Format"}
      example: json
    filename:
      name: filename
      in: query
      description: The name that the report gives a body that is not multipart.
      schema: {type: string, default: body, maxLength: 1024}
      example: manifest.yaml
    namespace:
      name: namespace
      in: query
      description: The namespace of objects that name none.
      schema: {type: string, default: default}
      example: default
    podSecurity:
      name: podSecurity
      in: query
      description: A Pod Security level to enforce in every namespace, beside the namespaces' own labels.
      schema: {$ref: "#/components/schemas/PodSecurityLevel"}
      example: privileged
    failOnParameter:
      name: failOn
      in: query
      explode: false
      description: What fails the input, comma-separated. Errors always do.
      schema:
        type: array
        items: {$ref: "#/components/schemas/FailOn"}
      example: [error]
    allowEmpty:
      name: allowEmpty
      in: query
      description: Pass an input in which there is nothing to check.
      schema: {type: boolean, default: false}
      example: false
    ignoreRule:
      name: ignoreRule
      in: query
      description: A rule whose findings are dropped. May be repeated.
      schema: &strings
        type: array
        items: {type: string}
      example: [apply-size]
    ignoreKind:
      name: ignoreKind
      in: query
      description: A kind to ignore, as `Kind` or `group/version/Kind`. May be repeated.
      schema: *strings
      example: [SealedSecret]
    ignorePath:
      name: ignorePath
      in: query
      description: A glob of file names or Helm templates to ignore. May be repeated.
      schema: *strings
      example: ["vendor/**"]
    subresourceParameter:
      name: subresource
      in: query
      description: Judge an update of this subresource. `none` is the object itself.
      schema: {$ref: "#/components/schemas/Subresource"}
      example: none
    require:
      name: require
      in: query
      description: The lowest class that passes.
      schema: {$ref: "#/components/schemas/QoSClass"}
      example: BestEffort
    nodeMemory:
      name: nodeMemory
      in: query
      description: The node's memory, such as `16Gi`. The OOM score of a Burstable container depends on it.
      schema: {type: string}
      example: 16Gi
    steps:
      name: steps
      in: query
      explode: false
      description: The steps to run, comma-separated. The default is `tpu,affinity,export`.
      schema:
        type: array
        items: {$ref: "#/components/schemas/Step"}
      example: [tpu, affinity, export]
    diff:
      name: diff
      in: query
      description: Add a unified diff, with Secret values masked.
      schema: {type: boolean, default: false}
      example: false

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
    Failed:
      description: The input did not pass.
      content: *reportContent
    BadRequest:
      description: An empty body, a bad parameter, or another Kubernetes version than the server's.
      content: &problemContent
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthorized:
      description: The server wants a bearer token.
      content: *problemContent
    TooLarge:
      description: The body is too large, or holds too many documents.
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
    Upload:
      type: object
      properties:
        file:
          type: array
          description: >-
            Files to check. A part's filename is its name in the report. A client that walks folders may give a part the header
            `Kubevet-Origin`: `found`, `kustomized`, `labelled` or `patched`. An object is then skipped if rendering, or those
            changes by Kustomize, could mend all its errors.
          items: &binary {type: string, format: binary}
        context: &contextParts
          type: array
          description: Files of objects that exist in the cluster. They apply to the others and are not reported.
          items: *binary
        skipped: &skippedParts
          type: array
          description: Files that the caller left out. A part holds the reason, and is reported as skipped.
          items: *binary
    UpdateUpload:
      type: object
      required: [previous, current]
      properties:
        previous:
          type: string
          description: The objects as they are, from git or from `kubectl get`. Text or a file; may be repeated.
          example: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}, "data": {"mode": "blue"}}'
        current:
          type: string
          description: The objects as they are to be applied. Text or a file; may be repeated.
          example: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}, "data": {"mode": "green"}}'
        context: *contextParts
        skipped: *skippedParts

    Format: {type: string, enum: [json, text, sarif, junit, github, gitlab]}
    PodSecurityLevel: {type: string, enum: [privileged, baseline, restricted]}
    FailOn: {type: string, enum: [error, warning, skipped]}
    Subresource: {type: string, enum: [none, status, resize]}
    QoSClass: {type: string, enum: [Guaranteed, Burstable, BestEffort]}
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
        passed: {x-order: 2, type: boolean, description: "`valid`, after `failOn` and `allowEmpty`. It decides the status code."}
        kubernetesVersion: {x-order: 3, type: string, example: "1.37"}
        summary:
          x-order: 4
          allOf: [$ref: "#/components/schemas/Summary"]
        results:
          x-order: 5
          type: array
          description: In the input's order.
          items: {$ref: "#/components/schemas/Result"}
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
    Result:
      type: object
      required: [source, line, apiVersion, kind, namespace, name, status, errors, warnings]
      properties:
        source: {x-order: 1, type: string, description: The file's name.}
        template: {x-order: 2, type: string, description: "The Helm template, from the document's `# Source:` line."}
        line: {x-order: 3, type: integer, description: Where the object starts.}
        apiVersion: {x-order: 4, type: string}
        kind: {x-order: 5, type: string}
        namespace: {x-order: 6, type: string, description: As written.}
        name: {x-order: 7, type: string, description: "`metadata.name`, or else `generateName`."}
        status:
          x-order: 8
          allOf: [$ref: "#/components/schemas/Status"]
        reason: {x-order: 9, type: string, description: Why the object was skipped.}
        ignored: {x-order: 10, type: boolean, description: It was skipped at the caller's wish.}
        errors: {x-order: 11, type: array, items: {$ref: "#/components/schemas/Finding"}}
        warnings: {x-order: 12, type: array, items: {$ref: "#/components/schemas/Finding"}}
        omitted: {x-order: 13, type: integer, description: "Findings that are not listed, past the limit for one object or for the report."}
        qosClass: {$ref: "#/components/schemas/QoSClass"}
        reasons: {type: array, items: {type: string}, description: Why the pod has its QoS class.}
        qos:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/QoS"]
        vpa: {type: array, items: {$ref: "#/components/schemas/VPARange"}, description: A VerticalPodAutoscaler's bounds and recommendation.}
    Finding:
      type: object
      required: [rule, field, message, line, column, endColumn]
      properties:
        rule: {x-order: 1, type: string, description: An id from `/rules`., example: apiserver}
        type: {x-order: 2, type: string, description: The API server's error type., example: FieldValueInvalid}
        field: {x-order: 3, type: string, description: The API server's field path. Empty for the whole object., example: spec.replicas}
        message: {x-order: 4, type: string, example: "Invalid value: -1: must be greater than or equal to 0"}
        line: {x-order: 5, type: integer, description: "From 1. LF, CRLF and CR each end a line."}
        column: {x-order: 6, type: integer, description: "From 1, in Unicode code points."}
        endColumn: {x-order: 7, type: integer, description: "The column after the marked text, on the same line."}
        hint: {x-order: 8, type: string}
        excerpt:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/Excerpt"]
        fix:
          x-go-type-skip-optional-pointer: false
          allOf: [$ref: "#/components/schemas/Fix"]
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
        edits: {type: array, items: {$ref: "#/components/schemas/Edit"}, description: In order. Positions are those of the text that was sent.}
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
      required: [podLevel, containers, effective, toGuaranteed]
      properties:
        podLevel: {type: boolean, description: "`spec.resources` decided the class, not the containers."}
        containers: {type: array, items: {$ref: "#/components/schemas/ContainerQoS"}}
        effective: {$ref: "#/components/schemas/Resources"}
        toGuaranteed: {type: array, items: {$ref: "#/components/schemas/QoSChange"}, description: The smallest change that makes the pod Guaranteed.}
        storedClass: {$ref: "#/components/schemas/QoSClass"}
    ContainerQoS:
      type: object
      required: [name, role, resources, reasons]
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/ContainerRole"}
        resources: {$ref: "#/components/schemas/Resources"}
        reasons: {type: array, items: {type: string}, description: What keeps this container from being Guaranteed.}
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
      required: [manifest, changes, warnings, errors]
      properties:
        manifest: {x-order: 1, type: string}
        changes: {x-order: 2, type: array, items: {$ref: "#/components/schemas/Change"}}
        warnings: {x-order: 3, type: array, items: {$ref: "#/components/schemas/Finding"}}
        errors: {x-order: 4, type: array, items: {$ref: "#/components/schemas/Finding"}}
        diff: {x-order: 5, type: string}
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
      required: [version, kubernetesVersion, kubernetesLibrary, maxBodyBytes]
      properties:
        version: {type: string, description: kubevet's own.}
        kubernetesVersion: {type: string, description: The version that manifests are judged by.}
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
