/** Starts Swagger UI. A key stays in the page's memory, and nothing is sent to another host. */

/** Keeps the operations whose topic, path, summary or id has the phrase. Swagger UI's own filter reads only topics. */
function opsFilter(topics, phrase) {
  const has = (...texts) => texts.join(" ").toLowerCase().includes(phrase.trim().toLowerCase());
  const matches = (name) => (call) =>
    has(name, call.get("path"), call.getIn(["operation", "summary"]), call.getIn(["operation", "operationId"]));
  return topics
    .map((topic, name) => topic.update("operations", (calls) => calls.filter(matches(name))))
    .filter((topic) => topic.get("operations").size > 0);
}

SwaggerUIBundle({
  url: "/openapi.json",
  domNode: document.querySelector("main"),
  persistAuthorization: false,
  validatorUrl: null,
  queryConfigEnabled: false,
  deepLinking: true,
  filter: true,
  plugins: [() => ({ fn: { opsFilter } })],
  // A topic is drawn when it is opened, and a schema with the operation that uses it.
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  defaultModelExpandDepth: 2,
});
