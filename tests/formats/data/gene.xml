<?xml version="1.0" encoding="UTF-8"?>
<knowtator-project>
<document id="gene" text-file="gene.txt">
<annotation id="c"><class id="IDENTITY chain"/><span start="0" end="4">Abc1</span></annotation>
<annotation id="n1"><class id="Noun Phrase"/><span start="0" end="4">Abc1</span></annotation>
<annotation id="n2"><class id="Noun Phrase"/><span start="6" end="12">a gene</span></annotation>
<annotation id="n3"><class id="Noun Phrase"/><span start="18" end="21">red</span><span start="30" end="35">cells</span></annotation>
<annotation id="n4"><class id="Nonreferential pronoun"/><span start="37" end="39">It</span></annotation>
<annotation id="n5"><class id="Noun Phrase"/><span start="46" end="54">the gene</span></annotation>
<annotation id="p"><class id="APPOS relation"/><span start="0" end="12">Abc1, a gene</span></annotation>
<graph-space>
<vertex annotation="c" id="vc"/>
<vertex annotation="n1" id="vn1"/>
<vertex annotation="n2" id="vn2"/>
<vertex annotation="n3" id="vn3"/>
<vertex annotation="n4" id="vn4"/>
<vertex annotation="n5" id="vn5"/>
<vertex annotation="p" id="vp"/>
<triple subject="vc" property="Coreferring strings" object="vn1"/>
<triple subject="vc" property="Coreferring strings" object="vn5"/>
<triple subject="vp" property="APPOS Head" object="vn1"/>
<triple subject="vp" property="APPOS Attributes" object="vn2"/>
</graph-space>
</document>
</knowtator-project>
