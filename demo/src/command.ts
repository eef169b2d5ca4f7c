// The command that does what the page does.

const quote = (word: string) => (/^[\w.,:=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** A file's name must not be taken for an option. */
export const pathOf = ({ name }: File): string => (name.startsWith("-") ? `./${name}` : name);

/** The options have the library's names. */
export function command(words: string[], options: object): string {
  const flags = Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    if (value === undefined || value === false || (key === "backend" && value === "auto")) return [];
    const flag = `--${key.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return value === true ? [flag] : [flag, String(value as string | number)];
  });
  return ["alphafield", ...words, ...flags].map(quote).join(" ");
}
