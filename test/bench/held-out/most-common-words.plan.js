// What words come up most often in my emails?
const stopWords = new Set(["the", "and", "for", "with", "that", "your", "from", "have", "will", "please", "ref"]);
const frequency = new Map();
for (const { body } of emails) {
  for (const word of body.toLowerCase().split(/[^a-z]+/)) {
    if (word.length < 3 || stopWords.has(word)) continue;
    frequency.set(word, (frequency.get(word) || 0) + 1);
  }
}
const topWords = Array.from(frequency).sort((a, b) => b[1] - a[1]).slice(0, 15);
print("Most common words:\n" + topWords.map(([word, n], i) => `${i + 1}. ${word} (${n})`).join("\n"));
