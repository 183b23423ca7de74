<worksheet><sheetData>
<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>Renewal date</t></is></c><c r="C1" t="str"><v>Criticality</v></c></row>
<row r="2"><c r="A2" t="str"><v>Acme</v></c><c r="B2" s="1"><v>46300.5</v></c><c r="C2"><v>1</v></c></row>
<row><c t="b"><v>1</v></c><c t="d"><v>2027-01-31</v></c><c t="e"><v>#N/A</v></c></row>
</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells></worksheet>
