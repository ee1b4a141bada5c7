<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE markables SYSTEM "markables.dtd">
<markables xmlns="www.eml.org/NameSpaces/phrase">
<markable id="markable_1" span="word_3..word_4,word_6..word_7" min_ids="word_4" reference="new" category="person"/>
<markable id="markable_2" span="word_1" reference="new"/>
<markable id="markable_3" span="word_9" reference="non_referring" non_ref_type="expletive"/>
<markable id="markable_4" span="word_12" reference="old" multiple_phrase_antecedents="markable_2;phrase:markable_1"/>
<markable id="markable_5" span="word_14..word_15" reference="new" related_phrase="markable_2" related_rel="poss" single_phrase_antecedent="empty"/>
</markables>
