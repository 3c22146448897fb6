// The properties that Java's members are in JavaScript.

/** With a method `then`, an object would pass for a promise. */
export const methodKey = (name: string): string => (name === "then" || name === "prototype" ? `${name}$` : name);

export const fieldKey = (name: string, isAlsoMethod: boolean): string => (isAlsoMethod ? `${name}$` : methodKey(name));
