// Prints what the TypeScript compiler resolves in a folder, as JSON, for benchmarks/typescript.py.
// Usage: node typescript_oracle.cjs COMPILER_FOLDER PROJECT_FOLDER
const fs = require("node:fs");
const path = require("node:path");

const ts = require(path.resolve(process.argv[2]));
const root = fs.realpathSync(process.argv[3]);

const settings = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile).config;
const { fileNames, options } = ts.parseJsonConfigFileContent(settings, ts.sys, root);
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();
const files = new Set(fileNames.map((name) => program.getSourceFile(name)));

const relative = (name) => path.relative(root, name).split(path.sep).join("/");
const isOwn = (node) => files.has(node.getSourceFile());

function place(node) {
  const file = node.getSourceFile();
  return [relative(file.fileName), file.getLineAndCharacterOfPosition(node.getStart()).line + 1];
}

function unwrap(node) {
  while (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) node = node.expression;
  return node;
}

function nameOf(callee) {
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  return ts.isElementAccessExpression(callee) ? callee.argumentExpression : callee;
}

function declarationsOf(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return symbol?.declarations ?? [];
}

/** Whether a declaration only holds whatever is passed or assigned to it while a function runs. */
function isLocalValue(declaration) {
  if (ts.isParameter(declaration)) {
    return !ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  }
  if (!ts.isVariableDeclaration(declaration) && !ts.isBindingElement(declaration)) return false;
  const value = declaration.initializer && unwrap(declaration.initializer);
  return !!ts.findAncestor(declaration, ts.isFunctionLike) && !(value && ts.isFunctionLike(value));
}

/** The named function, method or class whose signature the compiler picked for a call. */
function implementationOf(call) {
  const declaration = checker.getResolvedSignature(call)?.declaration;
  if (!declaration) return [];
  const isConstructor = ts.isConstructorDeclaration(declaration);
  const name = ts.getNameOfDeclaration(isConstructor ? declaration.parent : declaration);
  return name ? declarationsOf(name).filter((found) => !isLocalValue(found)) : [];
}

function describeCall(call) {
  let callee = unwrap(ts.isTaggedTemplateExpression(call) ? call.tag : call.expression);
  const site = place(nameOf(callee));
  const isIndirect = ts.isPropertyAccessExpression(callee) && /^(call|apply)$/.test(callee.name.text);
  if (isIndirect && !declarationsOf(callee.name).some(isOwn)) callee = unwrap(callee.expression);
  const name = nameOf(callee);
  const isComputed = ts.isElementAccessExpression(callee) && !ts.isStringLiteralLike(name);
  const named = isComputed ? [] : declarationsOf(name).filter((found) => !isLocalValue(found));
  const declarations = [...named, ...implementationOf(call)].filter(isOwn);
  return {
    site,
    name: name.getText().slice(0, 40),
    kind: declarations.length ? ts.SyntaxKind[declarations[0].kind] : "",
    targets: declarations.map((found) => place(ts.getNameOfDeclaration(found) ?? found)),
  };
}

function isLoad(node) {
  if (!ts.isCallExpression(node)) return false;
  return node.expression.kind === ts.SyntaxKind.ImportKeyword || node.expression.text === "require";
}

function specifierOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (ts.isExternalModuleReference(node)) return node.expression;
  return isLoad(node) ? node.arguments[0] : undefined;
}

const imports = [];
const calls = [];
for (const file of files) {
  for (const { fileName } of file.referencedFiles) {
    const target = program.getSourceFile(ts.resolveTripleslashReference(fileName, file.fileName));
    if (files.has(target)) imports.push([relative(file.fileName), relative(target.fileName)]);
  }
  (function visit(node) {
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) {
      const { resolvedModule } = ts.resolveModuleName(specifier.text, file.fileName, options, ts.sys);
      const target = resolvedModule && program.getSourceFile(resolvedModule.resolvedFileName);
      if (files.has(target)) imports.push([relative(file.fileName), relative(target.fileName)]);
    } else if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node)) {
      if (!isLoad(node) && !ts.isDecorator(node.parent)) calls.push(describeCall(node));
    }
    ts.forEachChild(node, visit);
  })(file);
}
process.stdout.write(JSON.stringify({ imports, calls }));
