// Links the files in shaders/ into compute pipelines.

import { link } from "wesl";
import { BUFFERS, type BufferName } from "./buffers.ts";

const FOLDER = "../../../shaders/";
const files = import.meta.glob<string>("../../../shaders/**/*.wgsl", {
  query: "?raw",
  import: "default",
  eager: true,
});
const sources = Object.fromEntries(
  Object.entries(files).map(([path, text]) => [path.slice(FOLDER.length), text]),
);

/** One compiled form of a shader. */
export interface Variant {
  /** The entry point's path in shaders/, without the extension. */
  file: string;
  /** What the shaders import from `constants`: a number is a u32, and a string a WGSL expression. */
  constants: Record<string, number | string>;
  /** What their `@if` attributes test. */
  conditions?: Record<string, boolean>;
  /** The file in shaders/approximate/ that each name in `modules::` stands for. */
  modules?: Record<string, string>;
}

export interface Kernel {
  pipeline: GPUComputePipeline;
  buffers: BufferName[];
}

export async function compile(
  device: GPUDevice,
  { file, constants, conditions, modules = {} }: Variant,
): Promise<Kernel> {
  const literals = Object.entries(constants).map(([name, value]) => [
    name,
    typeof value === "number" ? `${value}u` : value,
  ]);
  const resolve = (text: string) =>
    text.replaceAll(
      /\bmodules::(\w+)/g,
      (_, name: string) => `package::approximate::${modules[name]?.replaceAll("/", "::")}`,
    );
  const { dest: code } = await link({
    weslSrc: Object.fromEntries(Object.entries(sources).map(([path, text]) => [path, resolve(text)])),
    rootModuleName: `${file}.wgsl`,
    constants: Object.fromEntries(literals),
    conditions,
    keepComments: false,
    sourceMap: false,
  });
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ label: file, code });
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  const pipeline = await device.createComputePipelineAsync({
    label: file,
    layout: "auto",
    compute: { module },
  });
  // The linker drops unused imports, so the bindings that remain are those of the automatic layout, as long
  // as the entry point's own file has no function that goes unused.
  return { pipeline, buffers: BUFFERS.filter((_, binding) => code.includes(`@binding(${binding})`)) };
}
