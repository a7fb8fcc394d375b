// What rig.js puts in every page.
declare const bellcote: typeof import("../src/index.js");
declare const kit: typeof import("./kit.js");
