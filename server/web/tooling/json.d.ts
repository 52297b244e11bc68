// Access to the source text of JSON, which TypeScript's own library does not describe yet.
interface JSON {
  rawJSON(text: string): object;
  parse(text: string, reviver: (key: string, value: any, context: { source?: string }) => any): any;
}
