// Finds the uses of a browser's API that one of the oldest browsers lacks. TypeScript says what each name means, and
// MDN's data says when it came.
import { createRequire } from "node:module";
import ts from "typescript";
import { OLDEST_BROWSERS } from "./oldest_browsers.js";

/** @typedef {{ [name: string]: Feature } & { __compat?: { support: Record<string, Support | Support[]> } }} Feature */
/** @typedef {{ version_added: string | false, version_removed?: string, prefix?: string, alternative_name?: string, flags?: unknown }} Support */

/** @type {Feature} */
export const FEATURES = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** The oldest browsers that lack a feature. @param {Feature} feature */
export function whoLacks(feature) {
    const lacks = (/** @type {[string, number]} */ [browser, oldest]) =>
        ![feature.__compat?.support[browser] ?? []]
            .flat()
            .some(({ version_added, version_removed, ...rest }) => {
                const isPlain = !rest.prefix && !rest.alternative_name && !rest.flags;
                const versionOf = (/** @type {unknown} */ text) => parseFloat(String(text).replace("≤", ""));
                return (
                    isPlain && versionOf(version_added) <= oldest && !(versionOf(version_removed) <= oldest)
                );
            });
    return Object.entries(OLDEST_BROWSERS)
        .filter(lacks)
        .map(([browser]) => browser);
}

/** MDN's entry for a class, a namespace or a global. @param {string} name */
function findGlobal(name) {
    const plain = name.replace(/^Readonly(?=Array|Map|Set)|Constructor$/, "");
    const { api, javascript, webassembly } = FEATURES;
    return plain === "WebAssembly"
        ? webassembly.api
        : (javascript.builtins[plain] ?? api[plain] ?? api.Window[plain]);
}

/** @param {string} owner @param {string} member @returns {Feature | undefined} */
function findMember(owner, member) {
    const isTypedArray = /^(Big)?(Int|Uint|Float)\d+/.test(owner);
    const feature = findGlobal(owner) ?? FEATURES.webassembly.api[owner];
    const own = (/** @type {Feature | undefined} */ one, /** @type {string} */ name) =>
        one && Object.hasOwn(one, name) ? one[name] : undefined;
    const name = member.replace(/^on([a-z]+)$/, "$1_event");
    return (
        own(feature, name) ??
        own(feature, `${name}_static`) ??
        (isTypedArray ? own(findGlobal("TypedArray"), name) : undefined)
    );
}

/** Gives each use as its place, its name and the browsers that lack it. @param {string[]} files */
export function findTooNew(files) {
    const options = {
        strict: true,
        target: ts.ScriptTarget.ESNext,
        module: ts.ModuleKind.NodeNext,
        types: [],
    };
    const program = ts.createProgram(files, options);
    const checker = program.getTypeChecker();
    const isBuiltIn = (/** @type {ts.Node} */ node) =>
        program.isSourceFileDefaultLibrary(node.getSourceFile());

    /** The classes that a member may be listed under. @param {ts.Node} declaration @param {ts.Node} object */
    function ownersOf(declaration, object) {
        const holder = ts.findAncestor(
            declaration.parent,
            (node) => "name" in node && !ts.isSourceFile(node),
        );
        const type = checker.getApparentType(checker.getTypeAtLocation(object).getNonNullableType());
        const types = type.isUnion() ? type.types : [type];
        return [/** @type {any} */ (holder)?.name?.text, ...types.map((one) => one.symbol?.name)].filter(
            Boolean,
        );
    }

    /** @param {ts.Node} node @returns {[string, Feature] | undefined} */
    function featureOf(node) {
        const isMember = ts.isPropertyAccessExpression(node);
        const isBound = ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent);
        if (!isMember && !isBound && !ts.isIdentifier(node)) return undefined;
        const name = (isMember ? node.name : isBound ? (node.propertyName ?? node.name) : node).getText();
        const symbol = isBound
            ? checker.getTypeAtLocation(node.parent).getProperty(name)
            : checker.getSymbolAtLocation(node);
        const declaration = symbol?.declarations?.find(isBuiltIn);
        if (!declaration) return undefined;
        const isGlobal =
            ts.isSourceFile(declaration.parent) ||
            (ts.isSourceFile(declaration.parent.parent?.parent ?? declaration) &&
                ts.isVariableDeclaration(declaration));
        if (isGlobal) return findGlobal(name) && [name, findGlobal(name)];
        if (!isMember && !isBound) return undefined;
        for (const owner of ownersOf(declaration, isMember ? node.expression : node.parent)) {
            const feature = findMember(owner, name) ?? (owner === "Window" ? findGlobal(name) : undefined);
            if (feature) return [`${owner.replace(/Constructor$/, "")}.${name}`, feature];
        }
        return undefined;
    }

    /** MDN lists a call's options under it, such as options_signal_parameter. @param {ts.Node} node */
    function optionsOf(node) {
        if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return [];
        const [name, callee] = featureOf(node.expression) ?? [];
        const call = name === undefined ? undefined : ts.isNewExpression(node) ? callee?.[name] : callee;
        // Every event target declares it anew, and MDN lists it once.
        const isListener = node.expression.getText().endsWith("addEventListener");
        const listed = (isListener ? FEATURES.api.EventTarget.addEventListener : call) ?? {};
        const keys = (node.arguments ?? []).flatMap((one) =>
            ts.isObjectLiteralExpression(one) ? [...one.properties] : [],
        );
        return keys.flatMap((key) =>
            Object.entries({ ...listed, ...listed.options_parameter })
                .filter(([listing]) =>
                    new RegExp(`(^|_)${key.name?.getText().replace(/\W/g, "")}_(parameter|option)$`).test(
                        listing,
                    ),
                )
                .map(
                    ([listing, feature]) =>
                        /** @type {[string, Feature]} */ ([
                            `${name ?? "addEventListener"} ${listing}`,
                            feature,
                        ]),
                ),
        );
    }

    /** @type {{ place: string, name: string, browsers: string[] }[]} */
    const uses = [];
    /** @param {ts.Node} node */
    function visit(node) {
        if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
        const found = [...optionsOf(node)];
        const feature =
            ts.isPropertyAccessExpression(node.parent ?? node) &&
            /** @type {any} */ (node.parent).name === node
                ? undefined
                : featureOf(node);
        if (feature) found.push(feature);
        // esbuild would pass it on, to fail when it is run.
        if (ts.isRegularExpressionLiteral(node) && /\(\?<[=!]/.test(node.text))
            found.push(["lookbehind", FEATURES.javascript.regular_expressions.lookbehind_assertion]);
        for (const [name, one] of found) {
            const file = node.getSourceFile();
            const place = `${file.fileName}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
            if (whoLacks(one).length) uses.push({ place, name, browsers: whoLacks(one) });
        }
        ts.forEachChild(node, visit);
    }
    for (const file of program.getSourceFiles()) if (!file.isDeclarationFile) ts.forEachChild(file, visit);
    return uses;
}
