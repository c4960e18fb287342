// Prints what a framework itself says of the fixture in the current folder. See servers.py.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const load = require("node:module").createRequire(path.resolve("main.js"));

function compiled() {
  const ts = load("typescript");
  const compilerOptions = { module: "commonjs", target: "es2021", esModuleInterop: true, experimentalDecorators: true };
  for (const file of fs.readdirSync("src", { recursive: true }).filter((it) => it.endsWith(".ts"))) {
    const source = path.join("src", file);
    fs.writeFileSync(source.replace(/ts$/, "js"), ts.transpile(fs.readFileSync(source, "utf8"), compilerOptions));
    fs.rmSync(source);
  }
  return load("./src/main.js");
}

const ORACLES = {
  async nest() {
    const app = await (await compiled().create()).init();
    const routes = app.getHttpAdapter().getInstance().router.stack.flatMap((layer) => layer.route ?? []);
    return routes.flatMap((it) => Object.keys(it.methods).map((method) => `${method.toUpperCase()} ${it.path}`));
  },
  async fastify() {
    const routes = [];
    const app = await compiled().create((it) => routes.push(...[it.method].flat().map((method) => `${method} ${it.url}`)));
    await app.ready();
    return routes.filter((it) => !it.startsWith("HEAD ")); // it adds one for each GET
  },
  async hono() {
    const routes = compiled().create().routes;
    return routes.filter((it) => it.handler.length < 2).map((it) => `${it.method} ${it.path}`); // no middleware
  },
  async next() {
    const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
    execFileSync(process.execPath, [load.resolve("next/dist/bin/next"), "build", "--no-lint"], { env, stdio: ["ignore", 2, 2] });
    const { basePath } = load("./.next/routes-manifest.json");
    const pages = Object.keys(load("./.next/server/pages-manifest.json")).filter((it) => it.startsWith("/api/"));
    const routes = pages.map((it) => `ANY ${basePath}${it}`);
    for (const [file, route] of Object.entries(load("./.next/app-path-routes-manifest.json"))) {
      if (!file.endsWith("/route")) continue;
      const { userland } = (await load(`./.next/server/app${file}.js`)).routeModule;
      routes.push(...Object.keys(userland).map((method) => `${method} ${basePath}${route}`));
    }
    return routes;
  },
  async typeorm() {
    const source = new (load("typeorm").DataSource)({ type: "postgres", driver: {}, entities: Object.values(compiled()) });
    await source.buildMetadatas();
    return source.entityMetadatas.filter((it) => !it.isJunction).flatMap((it) => [
      `${it.name} in ${it.tableName}`,
      ...[...it.columns, ...it.relations].map((field) => `${it.name}.${field.propertyName}`),
      ...it.relations.map((to) => `${it.name}.${to.propertyName} ${to.relationType.replaceAll("-", "_")} ${to.inverseEntityMetadata.name}`),
    ]);
  },
  async prisma() {
    const prismaSchema = fs.readdirSync(".").filter((it) => it.endsWith(".prisma")).map((it) => [it, fs.readFileSync(it, "utf8")]);
    const { models } = JSON.parse(load("@prisma/prisma-schema-wasm").get_dmmf(JSON.stringify({ prismaSchema }))).datamodel;
    const fields = models.flatMap((model) => model.fields.map((field) => ({ ...field, model: model.name })));
    const end = (field) => (field.isList ? "many" : "one");
    const opposite = (field) => fields.find((it) => it !== field && it.relationName === field.relationName);
    return [
      ...models.map((it) => `${it.name} in ${it.dbName ?? it.name}`),
      ...fields.map((it) => `${it.model}.${it.name}`),
      ...fields.filter((it) => it.relationName).map((it) => `${it.model}.${it.name} ${end(opposite(it))}_to_${end(it)} ${it.type}`),
    ];
  },
};

ORACLES[process.argv[2]]().then((facts) => console.log(JSON.stringify([...new Set(facts)].sort(), null, 2)));
