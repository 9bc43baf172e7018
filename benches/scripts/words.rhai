// Strings and maps: the commonest of some made-up words.
let counts = #{};
let random = 1;
for round in 0..1000000 {
    random = random * 48271 % 2147483647;
    let word = `w${random % 100}x${random / 100 % 50}`;
    if word in counts { counts[word] += 1; } else { counts[word] = 1; }
}
print(counts.values().max());
