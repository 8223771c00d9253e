package dev.payonce.gateway.infra.file;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Refuses a workbook that could exhaust the heap, before its reader sees it. The reader lets go of a worksheet's rows
 * one by one. So plain rows may be any number, and everything else, in whichever part, is counted as held.
 */
final class WorkbookScreen {
    private static final int MAX_ROW_BYTES = 4 << 20;
    private static final int MAX_HELD_BYTES = 16 << 20;

    /** What the reader spends on keeping one name or one shared formula, beside its text. */
    private static final int ENTRY_BYTES = 1024;

    private static final List<String> ROW_PATH = List.of("worksheet", "sheetData", "row");

    /** A cell, its value, its formula, and text with its fonts. */
    private static final Set<String> IN_ROW =
            Set.of("c v f is t r rPr rPh phoneticPr rFont charset family b i u strike color sz scheme vertAlign"
                    .split(" ", -1));

    // The reader makes room for any column or string that a cell names.
    private static final Pattern ADDRESS = Pattern.compile("[A-Z]{1,3}[0-9]{1,7}");
    private static final Pattern STRING_INDEX = Pattern.compile("[0-9]{0,6}");

    /** The XML parser keeps each name that it has met. */
    private final Set<String> attributes = new HashSet<>();

    private long heldBytes;
    private long longestFormula;
    private long copiedBytes;
    private boolean inSharedCell;

    void check(InputStream part) throws IOException {
        var in = new LimitedInputStream(part, MAX_ROW_BYTES, _ -> {});
        XMLInputFactory factory = XMLInputFactory.newFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            var path = new ArrayList<String>();
            while (xml.hasNext()) {
                xml.next();
                if (xml.isStartElement()) {
                    path.add(xml.getLocalName());
                    if (!isInPlainRow(path) || xml.getNamespaceCount() > 0) {
                        hold(in.renew());
                    }
                    checkElement(xml);
                }
                // Checking an element may have read it to its end.
                if (xml.isEndElement()) {
                    if (path.equals(ROW_PATH)) {
                        in.renew();
                        copiedBytes = 0;
                    } else if (!isInPlainRow(path)) {
                        hold(in.renew());
                    }
                    path.removeLast();
                } else if (xml.getEventType() == XMLStreamReader.PROCESSING_INSTRUCTION) {
                    hold(ENTRY_BYTES + xml.getPITarget().length());
                }
            }
        } catch (XMLStreamException _) {
            // A picture, or broken XML that the reader will refuse if it needs it. Either must fit the allowance.
            in.skip(Long.MAX_VALUE);
        }
    }

    private static boolean isInPlainRow(List<String> path) {
        int depth = ROW_PATH.size();
        return path.size() >= depth
                && path.subList(0, depth).equals(ROW_PATH)
                && (path.size() == depth || IN_ROW.contains(path.getLast()));
    }

    private void checkElement(XMLStreamReader xml) throws ZipException {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (attributes.add(xml.getAttributeLocalName(i))) {
                hold(ENTRY_BYTES + xml.getAttributeLocalName(i).length());
            }
        }
        String name = xml.getLocalName();
        if (name.equals("f")) {
            checkFormula(xml.getAttributeValue(null, "ref") != null, textOf(xml));
        } else if (name.equals("c")) {
            inSharedCell = "s".equals(xml.getAttributeValue(null, "t"));
            expect(ADDRESS, requireNonNullElse(xml.getAttributeValue(null, "r"), "A1"));
        } else if (name.equals("v")) {
            String value = textOf(xml);
            if (inSharedCell) {
                expect(STRING_INDEX, value);
            }
        }
    }

    /** The reader keeps a formula that has a range, and makes a copy of it for each cell that shares it. */
    private void checkFormula(boolean hasRange, String formula) throws ZipException {
        if (hasRange) {
            hold(ENTRY_BYTES + formula.length());
            longestFormula = Math.max(longestFormula, formula.length());
        }
        copiedBytes += longestFormula;
        if (copiedBytes > MAX_ROW_BYTES) {
            throw LimitedInputStream.tooLarge(MAX_ROW_BYTES);
        }
    }

    /** The reader would go on past a tag inside a value, so that must not pass for the end of what can be read. */
    private static String textOf(XMLStreamReader xml) throws ZipException {
        try {
            String text = xml.getElementText();
            if (text.length() < TableRow.MAX_CHARS) {
                return text;
            }
        } catch (XMLStreamException _) {
            // It is refused below.
        }
        throw new ZipException("a cell's value or formula is too long, or is not plain text");
    }

    private void hold(long bytes) {
        heldBytes += bytes;
        if (heldBytes > MAX_HELD_BYTES) {
            throw BadFile.of("The workbook's text passes the limit of " + (MAX_HELD_BYTES >> 20) + " MiB. Use CSV.");
        }
    }

    private static void expect(Pattern form, String text) throws ZipException {
        if (!form.matcher(text).matches()) {
            throw new ZipException("a cell refers to " + BadFile.quote(text));
        }
    }
}
