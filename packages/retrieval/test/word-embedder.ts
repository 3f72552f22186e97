const TOPICS = [/baby|parental/i, /hotel|travel/i, /laptop|computer/i];

/** Has one dimension per topic, so that synonyms are near each other. `calls` records its inputs. */
export function createWordEmbedder(id = 'topics') {
  const calls = [];
  async function embed(texts) {
    calls.push(texts);
    return { embeddings: texts.map((text) => [...TOPICS.map((topic) => Number(topic.test(text))), 0.1]) };
  }
  return { id, embed, calls };
}
