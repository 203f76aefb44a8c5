import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import weka.classifiers.*;
import weka.classifiers.evaluation.NominalPrediction;
import weka.core.*;

/**
 * Asks Weka for its answers or its times, on behalf of weka.py. Each line of standard input is one
 * tab-separated request (evaluate or time, a file, options), and gets one line of JSON.
 */
public class Reference {
  public static void main(String[] args) throws Exception {
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) out.println(json(answer(line.split("\t"))));
  }

  static Map<String, Object> answer(String[] words) throws Exception {
    Map<String, String> options = new HashMap<>();
    for (int i = 2; i + 1 < words.length; i += 2) options.put(words[i], words[i + 1]);
    return switch (words[0]) {
      case "evaluate" -> evaluate(words[1], options);
      case "time" -> time(words[1], options);
      default -> throw new IllegalArgumentException("the first word is evaluate or time");
    };
  }

  static Instances load(String path, Map<String, String> options) throws IOException {
    try (Reader reader = new BufferedReader(new FileReader(path, StandardCharsets.UTF_8))) {
      Instances data = new Instances(reader);
      data.setClassIndex(Integer.parseInt(options.getOrDefault("--class", "" + data.numAttributes())) - 1);
      return data;
    }
  }

  static Classifier classifier(Map<String, String> options) throws Exception {
    String[] words = Utils.splitOptions(options.get("--scheme"));
    return AbstractClassifier.forName(words[0], Arrays.copyOfRange(words, 1, words.length));
  }

  static Evaluation crossValidate(Instances data, Map<String, String> options) throws Exception {
    Evaluation result = new Evaluation(data);
    result.crossValidateModel(classifier(options), data, folds(options), random(options));
    return result;
  }

  static int folds(Map<String, String> options) {
    return Integer.parseInt(options.getOrDefault("--folds", "10"));
  }

  static Random random(Map<String, String> options) {
    return new Random(Long.parseLong(options.getOrDefault("--seed", "1")));
  }

  /** The file's row numbers, from 0, in the order in which Weka would test them. */
  static List<Integer> testOrder(Instances data, Map<String, String> options, int skipped) {
    Instances tagged = new Instances(data);
    for (int row = 0; row < tagged.size(); row++) tagged.get(row).setWeight(row);
    tagged.randomize(random(options));
    if (!options.containsKey("--split")) tagged.stratify(folds(options));
    List<Integer> rows = new ArrayList<>();
    for (Instance instance : tagged.subList(skipped, tagged.size())) rows.add((int) instance.weight());
    return rows;
  }

  static Evaluation holdOut(Instances train, Instances test, Map<String, String> options) throws Exception {
    Classifier model = classifier(options);
    model.buildClassifier(train);
    Evaluation result = new Evaluation(train);
    result.evaluateModel(model, test);
    return result;
  }

  static Map<String, Object> evaluate(String path, Map<String, String> options) throws Exception {
    Instances data = load(path, options);
    Map<String, Object> answer = new LinkedHashMap<>();
    Evaluation result;
    if (options.containsKey("--test")) {
      result = holdOut(data, load(options.get("--test"), options), options);
    } else if (options.containsKey("--split")) {
      Instances shuffled = new Instances(data);
      shuffled.randomize(random(options));
      int size = (int) Math.round(data.size() * Double.parseDouble(options.get("--split")) / 100);
      result = holdOut(new Instances(shuffled, 0, size), new Instances(shuffled, size, data.size() - size), options);
      answer.put("rows", testOrder(data, options, size));
    } else {
      result = crossValidate(data, options);
      answer.put("rows", testOrder(data, options, 0));
    }
    answer.put("accuracy", result.pctCorrect() / 100);
    answer.put("kappa", result.kappa());
    answer.put("mean_absolute_error", result.meanAbsoluteError());
    answer.put("root_mean_squared_error", result.rootMeanSquaredError());
    answer.put("relative_absolute_error", result.relativeAbsoluteError() / 100);
    answer.put("root_relative_squared_error", result.rootRelativeSquaredError() / 100);
    answer.put("confusion_matrix", result.confusionMatrix());
    List<Object> perClass = new ArrayList<>();
    for (int c = 0; c < data.numClasses(); c++) {
      Map<String, Object> row = new LinkedHashMap<>();
      row.put("class", data.classAttribute().value(c));
      row.put("precision", result.precision(c));
      row.put("recall", result.recall(c));
      row.put("false_positive_rate", result.falsePositiveRate(c));
      row.put("f_measure", result.fMeasure(c));
      row.put("mcc", result.matthewsCorrelationCoefficient(c));
      row.put("roc_area", result.areaUnderROC(c));
      row.put("prc_area", result.areaUnderPRC(c));
      perClass.add(row);
    }
    answer.put("per_class", perClass);
    answer.put("probabilities", result.predictions().stream().map(p -> ((NominalPrediction) p).distribution()).toList());
    return answer;
  }

  /** Best of --repeats runs inside one JVM, so neither its start nor its warm-up counts. */
  static Map<String, Object> time(String path, Map<String, String> options) throws Exception {
    double load = Double.MAX_VALUE, crossValidate = Double.MAX_VALUE;
    for (int i = Integer.parseInt(options.getOrDefault("--repeats", "3")); i > 0; i--) {
      long start = System.nanoTime();
      Instances data = load(path, options);
      long loaded = System.nanoTime();
      Evaluation result = crossValidate(data, options);
      result.toClassDetailsString();
      load = Math.min(load, (loaded - start) / 1e9);
      crossValidate = Math.min(crossValidate, (System.nanoTime() - loaded) / 1e9);
    }
    return new TreeMap<>(Map.of("load_seconds", load, "cross_validate_seconds", crossValidate));
  }

  static String json(Object value) {
    if (value instanceof Double number) return Double.isFinite(number) ? number.toString() : "null";
    if (value instanceof String text) return "\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    if (value instanceof double[] numbers) return json(Arrays.stream(numbers).boxed().toList());
    if (value instanceof Object[] items) return json(Arrays.asList(items));
    if (value instanceof List<?> items) return "[" + String.join(",", items.stream().map(Reference::json).toList()) + "]";
    if (value instanceof Map<?, ?> map) {
      return "{" + String.join(",", map.entrySet().stream().map(e -> json(e.getKey()) + ":" + json(e.getValue())).toList()) + "}";
    }
    return value.toString();
  }
}
