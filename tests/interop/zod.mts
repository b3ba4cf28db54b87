// With no argument, prints schemas that zod writes. Given a file with a list of schemas, has
// OpenAI's SDK check each for strict mode, and fails at the first that it refuses.

import { readFileSync } from "node:fs";
import { toStrictJsonSchema } from "openai/lib/transform";
import { z } from "zod";

const size = z.enum(["S", "M"]).meta({ id: "size" });
const tree = z.strictObject({
  name: z.string(),
  get children(): z.ZodArray<typeof tree> {
    return z.array(tree);
  },
});
const MODELS = {
  plain: z.strictObject({ id: z.uuid(), count: z.int(), note: z.string().nullable() }),
  bounded: z.strictObject({ price: z.number().positive(), tags: z.array(z.string()).max(3) }),
  described: z.strictObject({ size: size.describe("How big."), other: size }),
  tagged: z.strictObject({
    pay: z.discriminatedUnion("by", [
      z.strictObject({ by: z.literal("card"), number: z.string() }),
      z.strictObject({ by: z.literal("cash") }),
    ]),
  }),
  tree,
  url: z.strictObject({ link: z.url() }),
  optional: z.strictObject({ note: z.string().optional() }),
  record: z.strictObject({ counts: z.record(z.string(), z.int()) }),
  tuple: z.strictObject({ point: z.tuple([z.number(), z.number()]) }),
  unknown: z.strictObject({ all: z.array(z.unknown()) }),
};

const [file] = process.argv.slice(2);
if (file) {
  for (const schema of JSON.parse(readFileSync(file, "utf8")) as object[])
    toStrictJsonSchema(schema);
} else {
  const schemas = Object.entries(MODELS).flatMap(([name, model]) =>
    (["draft-2020-12", "draft-07"] as const).map((target) => [
      `zod_${name}_${target}`,
      z.toJSONSchema(model, { target }),
    ]),
  );
  console.log(JSON.stringify(Object.fromEntries(schemas)));
}
