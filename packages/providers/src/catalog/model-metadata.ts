import { type ModelInfo, NO_USAGE, type Price, type Usage } from '@keelson/core';
import { addUsage, validateNumber, validateOptionTypes, withCost } from '@keelson/core/extend';
import type { ItemizedUsage, UsageItem } from '../codec/itemized-usage.ts';
import { findOutputTokenLimit } from './output-limits.ts';
import { type CatalogEntry, loadCatalogEntry } from './price-catalog.ts';
import { applyOneHourWriteRate, validatePrice } from './prices.ts';

/** Model metadata that overrides the price catalog. */
export interface ModelOptions {
  /** In US dollars per million tokens, and per search of a hosted tool. */
  price?: Price;
  contextWindow?: number;
  maxOutputTokens?: number;
  /** Set it to false if the server rejects or ignores a response schema. */
  supportsStructured?: boolean;
}

/** The keys of `ModelOptions`, for `validateOptionNames`. */
export const MODEL_OPTIONS: readonly string[] = ['price', 'contextWindow', 'maxOutputTokens', 'supportsStructured'];

export function validateModelOptions(subject: string, options: ModelOptions): void {
  validatePrice(options.price);
  validateNumber('contextWindow', options.contextWindow);
  validateNumber('maxOutputTokens', options.maxOutputTokens);
  validateOptionTypes(subject, { supportsStructured: options.supportsStructured }, 'boolean');
}

export const omitUndefined = <T extends object>(value: T) =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as T;

/** A `ModelInfo` whose missing fields are loaded lazily from the price catalog. */
export class ModelMetadata {
  model: ModelInfo;
  /** Whether no catalog lookup is pending. */
  isComplete: boolean;
  #loadPromise?: Promise<ModelInfo>;
  #getCurrentPrice?: CatalogEntry['getCurrentPrice'];
  readonly #catalogId: string | undefined;

  /** `catalogId` is the vendor's id in the catalog. Without it, nothing is loaded. */
  constructor(model: ModelInfo, catalogId?: string) {
    this.#catalogId = catalogId;
    this.model = omitUndefined({ ...model, maxOutputTokens: model.maxOutputTokens ?? findOutputTokenLimit(model.id) });
    this.isComplete = !catalogId || Boolean(model.price && model.contextWindow);
  }

  describe(): Promise<ModelInfo> {
    this.#loadPromise ??= this.#loadModel();
    return this.#loadPromise;
  }

  addCost(usage: Usage): Usage {
    return withCost(usage, this.#currentPrice);
  }

  /** Returns the totals, with the sum of the costs of `items`. */
  async addItemizedCost({ items = [], ...totals }: ItemizedUsage): Promise<Usage> {
    const pricedItems = await Promise.all(items.map((item) => this.#addItemCost(item)));
    return omitUndefined({ ...totals, costUsd: pricedItems.reduce(addUsage, NO_USAGE).costUsd });
  }

  get #currentPrice(): Price | undefined {
    return this.#getCurrentPrice?.() ?? this.model.price;
  }

  /** If the catalog lacks the model of an item, the price of the requested model applies. */
  async #addItemCost({ usage, model, oneHourWriteTokens }: UsageItem): Promise<Usage> {
    const entry = model && model !== this.model.id ? await this.#findCatalogEntry(model) : {};
    const price = entry.getCurrentPrice?.() ?? entry.price ?? this.#currentPrice;
    return withCost(usage, price && applyOneHourWriteRate(price, oneHourWriteTokens / (usage.cacheWriteTokens ?? 1)));
  }

  async #findCatalogEntry(model: string): Promise<CatalogEntry> {
    // A failed lookup leaves the price unknown, and must not fail the request.
    return this.#catalogId ? loadCatalogEntry(this.#catalogId, model).catch(() => ({})) : {};
  }

  async #loadModel(): Promise<ModelInfo> {
    if (this.isComplete) return this.model;
    const { price, contextWindow, getCurrentPrice } = await this.#findCatalogEntry(this.model.id);
    if (!this.model.price) this.#getCurrentPrice = getCurrentPrice;
    this.model = omitUndefined({ price, contextWindow, ...this.model });
    this.isComplete = true;
    return this.model;
  }
}
