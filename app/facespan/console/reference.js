// The API reference, drawn from the server's own OpenAPI document.

import { badge, card, fill, h, heading, table } from "./core/dom.js";
import { failure, withCode } from "./core/feedback.js";

const INTRODUCTION =
  "Send the key as `Authorization: Bearer KEY`. Errors are problem+json with a stable `code`.";
const METHOD_TONES = { get: null, post: "good", put: "warning", patch: "warning", delete: "bad" };
const BOUNDS = { minimum: "≥", exclusiveMinimum: ">", maximum: "≤", exclusiveMaximum: "<" };

function page({ info, paths, components }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const groups = Object.entries(Object.groupBy(operations, ({ tags }) => tags[0]));
  const errors = Object.values(components.examples).map(({ value }) => value);
  const errorRow = ({ status, code, title }) => [status, h("code", code), title];
  return [
    heading(`API ${info.version}`, withCode(`${info.summary} ${INTRODUCTION}`)),
    groups.map(([tag, members]) => card(tag, h("div", members.map(operationEntry)))),
    card("errors", table(["Status", "Code", "Meaning"], errors.map(errorRow))),
    card("schemas", h("div", Object.entries(components.schemas).map(schemaEntry))),
  ];
}

function entry(id, title, description = "", ...content) {
  const [first, ...rest] = description.split("\n\n").map(withCode);
  const summary = h("summary", h("span", title), h("span.muted", first));
  const body = h(
    "div.stack",
    { id },
    rest.map((text) => h("p", text)),
    content,
  );
  return h("details.entry", summary, body); // A link to the body's id opens the entry.
}

function operationEntry(operation) {
  const { method, path, parameters = [], requestBody, responses } = operation;
  const query = parameters.filter((parameter) => parameter.in === "query");
  return entry(
    operation.operationId,
    [badge(method.toUpperCase(), METHOD_TONES[method]), h("code", breakable(path))],
    operation.description,
    h("p", withCode(access(operation))),
    h("pre", curl(operation)),
    query.length > 0 && fieldTable("Parameter", query),
    Object.entries(requestBody?.content ?? {}).map(requestEntry),
    table(["Answer", "Body"], Object.entries(responses).map(responseRow)),
  );
}

function breakable(path) {
  return path.split(/(?=\/)/).map((segment) => [h("wbr"), segment]);
}

function curl({ method, path, requestBody, security }) {
  const [mediaType, body] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const example = path.replace(/{(\w+)}/g, (_, name) => name.toUpperCase());
  const lines = [`curl -X ${method.toUpperCase()} ${new URL(`.${example}`, location.href)}`];
  if (security) lines.push('-H "Authorization: Bearer $FACESPAN_KEY"');
  if (mediaType === "multipart/form-data") {
    lines.push(...Object.keys(body.schema.properties).map((name) => `-F ${name}=@FILE`));
  } else if (mediaType) {
    lines.push(`-H "Content-Type: ${mediaType}"`, "--data-binary @FILE");
  }
  return lines.join(" \\\n  ");
}

function access({ "x-scope": scope, "x-whole-server": wholeServer }) {
  if (!scope) return "Needs no key.";
  if (scope === "any") return "Needs any key.";
  return `Needs the scope \`${scope}\`${wholeServer ? ", not limited to galleries" : ""}.`;
}

function requestEntry([mediaType, { schema, example }]) {
  return [
    h("p", "Body as ", h("code", mediaType), !schema.properties && [": ", typeOf(schema)]),
    schema.properties && fieldTable("Field", fieldsOf(schema)),
    example && exampleBlock(example),
  ];
}

function responseRow([status, { description, content = {} }]) {
  if (status >= 400) return [status, description];
  const body = ([mediaType, { schema }]) => (schema?.$ref ? typeOf(schema) : mediaType);
  const bodies = Object.entries(content).map(body);
  return [status, bodies.length ? joined(bodies, ", ") : "none"];
}

function schemaEntry([name, schema]) {
  return entry(
    name,
    h("code", name),
    schema.description,
    schema.properties ? fieldTable("Field", fieldsOf(schema)) : h("p", typeOf(schema)),
    schema.examples?.map(exampleBlock),
  );
}

function fieldsOf({ properties, required = [] }) {
  const field = ([name, schema]) => ({ name, schema, required: required.includes(name) });
  return Object.entries(properties).map(field);
}

function fieldTable(kind, fields) {
  const row = ({ name, schema, required }) => [
    [h("code", name), required && h("small", " required")],
    [typeOf(schema), "default" in schema && h("small", ` = ${JSON.stringify(schema.default)}`)],
    withCode(schema.description ?? ""),
  ];
  return table([kind, "Type", "Meaning"], fields.map(row));
}

function typeOf(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return h("a", { href: `#${name}` }, name);
  }
  if (schema.anyOf) return joined(schema.anyOf.map(typeOf), " | ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map(quoted).join(" | ");
  if (schema.prefixItems) return ["[", joined(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.items) return ["list of ", typeOf(schema.items)];
  if (schema.format === "binary") return "file";
  const bounds = Object.keys(BOUNDS).filter((bound) => bound in schema);
  const limits = bounds.map((bound) => ` ${BOUNDS[bound]} ${schema[bound]}`);
  return `${schema.format ?? schema.type ?? "anything"}${limits.join(",")}`;
}

function quoted(value) {
  return JSON.stringify(value);
}

function joined(parts, separator) {
  return parts.map((part, place) => [place > 0 && separator, part]);
}

function exampleBlock(example) {
  return h("pre", typeof example === "string" ? example : quoted(example));
}

const specification = fetch("openapi.json").then((response) => response.json());
fill(document.querySelector("main"), await specification.then(page).catch(failure));
if (location.hash) location.replace(location.hash); // Its target exists only now.
