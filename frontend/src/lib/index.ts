export * from "./address";
export * from "./common";
export * from "./format";
export * from "./hooks";
export * from "./i18n";
export * from "./preferences";
export * from "./text";
export * from "./unsaved";
