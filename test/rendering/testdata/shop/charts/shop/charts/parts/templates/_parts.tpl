{{- define "parts.image" -}}
{{- printf "%s/%s:%s" .root.Values.global.registry .image.repository (.image.tag | default .root.Chart.AppVersion | toString) -}}
{{- end -}}

{{- define "parts.merge" -}}
{{- $all := dict -}}
{{- range . -}}
{{- $all = merge $all . -}}
{{- end -}}
{{- toYaml $all -}}
{{- end -}}
