import { readSchema } from '../../forms/read-schema';
import type { BoundTool } from './catalog';
import { capitalise, Identifiers } from './names';
import { needsNothing, SchemaTypes } from './schema-types';
import { docComment } from './source-text';

export interface ToolTypes {
  /** The description as a doc comment, or nothing. */
  comment: string;
  /** `type X = …;` for each named type that the signature needs. */
  declarations: string[];
  /** Such as `(input: GetLeadInput): Promise<GetLeadOutput>`. */
  signature: string;
}

/** `identifiers` holds the type names that are taken in the scope where these will be declared. */
export function toolTypes(tool: BoundTool, identifiers: Identifiers = new Identifiers()): ToolTypes {
  const prefix = capitalise(tool.identifier);
  const types = new SchemaTypes(prefix, identifiers);
  const declarations: string[] = [];
  const declare = (suffix: string, type: string): string => {
    const name = identifiers.take(prefix + suffix, 'Type');
    declarations.push(`type ${name} = ${type};`);
    return name;
  };

  const inputSchema = readSchema(tool.inputSchema).root;
  const input = declare('Input', types.typeOf(inputSchema));
  const output =
    tool.outputSchema === undefined
      ? 'any'
      : declare('Output', types.typeOf(readSchema(tool.outputSchema).root));
  for (const { name, type } of types.aliases()) declarations.push(`type ${name} = ${type};`);
  return {
    comment: docComment([tool.description]),
    declarations,
    signature: `(input${needsNothing(inputSchema) ? '?' : ''}: ${input}): Promise<${output}>`,
  };
}
