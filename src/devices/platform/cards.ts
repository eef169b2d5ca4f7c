// Which of several identical cards Dawn opens.
//
// Schedulers and users name a card in CUDA_VISIBLE_DEVICES, which Vulkan ignores. Dawn chooses only by an adapter's name,
// and the Vulkan loader only by its model, so both take the first. Mesa's device-select layer, which works over any
// driver, can show a process just the card at one PCI address.

export interface Card {
  /** As Mesa lists it. */
  address: string;
  /** It is opened even without the layer. */
  isFirst: boolean;
  environment: Record<string, string>;
}

export const LIST_CARDS = ["--query-gpu=index,uuid,pci.bus_id", "--format=csv,noheader"];

/**
 * `listing` is nvidia-smi's. With one card there is nothing to choose, and a job that Slurm confines to its devices sees only
 * those.
 */
export function chooseCard(visible: string, listing: string): Card | "any" | "unknown" {
  const cards = [...listing.matchAll(/^(\d+), (\S+), \w*(\w{4}:\w{2}:\w{2}\.\w)/gm)];
  if (cards.length < 2) return "any";
  const wanted = visible.split(",")[0].trim();
  const found = cards.findIndex(
    ([, index, uuid]) => index === wanted || (wanted.startsWith("GPU-") && uuid.startsWith(wanted)),
  );
  if (found < 0) return "unknown";
  const address = cards[found][3].toLowerCase();
  const environment = {
    DRI_PRIME: `pci-${address.replaceAll(/\W/g, "_")}`,
    MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE: "1",
  };
  return { address, isFirst: found === 0, environment };
}
