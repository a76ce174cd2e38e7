import java.nio.file.Path;
import java.util.TreeSet;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Loads FOLDER/synonyms.txt with the manual's settings, and prints each query's tokens. */
public class Expand {
  public static void main(String[] arguments) throws Exception {
    String tokenizer = arguments[1];
    Analyzer analyzer =
        CustomAnalyzer.builder(Path.of(arguments[0]))
            .withTokenizer(tokenizer)
            .addTokenFilter("lowercase")
            .addTokenFilter(
                "synonymGraph",
                "synonyms", "synonyms.txt",
                "ignoreCase", "true",
                "tokenizerFactory", tokenizer.equals("standard")
                    ? "org.apache.lucene.analysis.standard.StandardTokenizerFactory"
                    : "org.apache.lucene.analysis.core.WhitespaceTokenizerFactory")
            .build();
    for (int query = 2; query < arguments.length; query++) {
      TreeSet<String> tokens = new TreeSet<>();
      try (TokenStream stream = analyzer.tokenStream("text", arguments[query])) {
        CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
        stream.reset();
        while (stream.incrementToken()) {
          tokens.add(term.toString());
        }
        stream.end();
      }
      System.out.println(String.join(" ", tokens));
    }
  }
}
